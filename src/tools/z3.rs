//! Z3 as a child process that answers one question after another, in SMT-LIB.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::interrupt::Process;
use super::{Program, Tool};
use crate::{Error, Result};

/// In Z3's own units of work, so that a verdict does not depend on how busy the machine is.
const MOST_WORK: u32 = 2_000_000;
/// For the parts of Z3 that do not count their work.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Z3 is told to say this when it has answered.
const END: &str = "over";

/// The program, and those of its processes that are idle.
pub struct Z3 {
    tool: Tool,
    idle: Mutex<Vec<Child>>,
}

/// One thread's use of Z3. A process is started, or taken over, at the first question.
pub struct Session<'z> {
    z3: &'z Z3,
    child: Option<Child>,
}

struct Child {
    questions: Sender<String>,
    lines: Receiver<String>,
    _process: Process,
}

pub enum Answer {
    /// With the values that were asked for.
    Satisfied(Vec<u128>),
    Unsatisfiable,
    GaveUp,
}

impl Z3 {
    pub fn find() -> Result<Self> {
        Ok(Self { tool: Program::Z3.find()?, idle: Mutex::default() })
    }

    pub fn session(&self) -> Session<'_> {
        Session { z3: self, child: None }
    }

    fn start(&self) -> Result<Child> {
        let mut command = Command::new(self.tool.path());
        command
            .args(["-in", "-smt2"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let process =
            Process::spawn(&mut command).map_err(|it| Error::io("run", self.tool.path(), &it))?;
        let stdin = process.0.take_stdin().expect("stdin is piped");
        let stdout = BufReader::new(process.0.take_stdout().expect("stdout is piped"));
        let ((questions, asked), (said, lines)) = (mpsc::channel(), mpsc::channel());
        // With a thread at each pipe, a child that is stuck cannot hold up the caller.
        thread::spawn(move || pass_on(&asked, stdin));
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|it| said.send(it))
        });
        _ = questions.send(format!("(set-option :rlimit {MOST_WORK})\n(set-logic QF_UFBV)\n"));
        Ok(Child { questions, lines, _process: process })
    }
}

fn pass_on(questions: &Receiver<String>, mut pipe: ChildStdin) -> std::io::Result<()> {
    questions.iter().try_for_each(|text| pipe.write_all(text.as_bytes()))
}

impl Child {
    /// All that Z3 says to `commands`, or `None` if it takes too long.
    fn ask(&self, commands: &str) -> Result<Option<String>> {
        _ = self.questions.send(format!("{commands}\n(echo \"{END}\")\n"));
        let mut said = String::new();
        loop {
            match self.lines.recv_timeout(LONGEST_WAIT) {
                Ok(line) if line.trim().trim_matches('"') == END => return Ok(Some(said)),
                Ok(line) if said.len() < 1 << 20 => said += &(line + "\n"),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                _ => return Err(Error::new("`z3` stopped answering")),
            }
        }
    }
}

impl Session<'_> {
    /// Whether `script`, which declares and asserts, can be satisfied. `wanted` names bit vectors.
    pub fn check(&mut self, script: &str, wanted: &[String]) -> Result<Answer> {
        let idle = || self.z3.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        // A child is kept only after a proper answer, so that no stale one is ever read.
        let child = self.child.take().or_else(idle).map_or_else(|| self.z3.start(), Ok)?;
        let said = child.ask(&format!("(push 1)\n{script}\n(check-sat)"))?;
        let answer = match said.as_deref().map(str::trim) {
            Some("unsat") => Answer::Unsatisfiable,
            Some("sat") if wanted.is_empty() => Answer::Satisfied(Vec::new()),
            Some("sat") => {
                let said = child.ask(&format!("(get-value ({}))", wanted.join(" ")))?;
                let values =
                    numbers(&said.unwrap_or_default()).filter(|it| it.len() == wanted.len());
                Answer::Satisfied(values.ok_or_else(|| Error::new("`z3` gave no values"))?)
            }
            None | Some("unknown") => return Ok(Answer::GaveUp),
            Some(other) if other.contains("resource limit") || other.contains("canceled") => {
                return Ok(Answer::GaveUp);
            }
            Some(other) => {
                let line: String = other.chars().take_while(|&it| it != '\n').take(200).collect();
                return Err(Error::new(format!("`z3` said `{line}`")));
            }
        };
        _ = child.questions.send("(pop 1)\n".into());
        self.child = Some(child);
        Ok(answer)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.z3.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.child.take());
    }
}

/// Those in `((a #x1f) (b #b10))`.
fn numbers(text: &str) -> Option<Vec<u128>> {
    let number = |literal: &str| {
        let (base, digits) = literal.split(')').next()?.split_at_checked(1)?;
        u128::from_str_radix(digits.trim(), if base == "x" { 16 } else { 2 }).ok()
    };
    text.split('#').skip(1).map(number).collect()
}

//! Cuts the lines of a log into dumps, and keeps only the code of the chosen functions.

use rustc_hash::FxHashMap;

use crate::demangle::Pattern;
use crate::input::log::{banner_text, tells_of_a_crash};
use crate::pipeline::banner::{Banner, Moment, Unit};
use crate::text::{Statement, functions, statements};

const MOST_NAMES_REMEMBERED: usize = 100_000;
const MOST_LAST_WORDS: usize = 4;
const LONGEST_QUOTE: usize = 300;

/// A banner, and what stands under it.
pub struct Dump {
    pub banner: Banner,
    /// The name of the module, if the whole of it is printed.
    pub module: Option<String>,
    /// The chosen functions, each with its text.
    pub functions: Vec<(String, String)>,
    /// The first function, chosen or not; or the one that the banner names, if it is there.
    pub subject: Option<String>,
    /// The blocks in and around a loop, if only those are printed.
    pub loop_blocks: Option<String>,
    pub is_machine_code: bool,
    /// It stops in the middle of something.
    pub is_broken: bool,
    /// No function can be missing from its end.
    pub is_complete: bool,
    /// It has lines of `-print-changed=diff`.
    pub is_a_diff: bool,
}

impl Dump {
    fn under(banner: Banner) -> Self {
        let (module, subject, loop_blocks, functions) = Default::default();
        let [is_machine_code, is_broken, is_complete, is_a_diff] = [false; 4];
        Self {
            banner,
            module,
            functions,
            subject,
            loop_blocks,
            is_machine_code,
            is_broken,
            is_complete,
            is_a_diff,
        }
    }

    pub fn has_code(&self) -> bool {
        self.module.is_some() || self.subject.is_some() || self.loop_blocks.is_some()
    }
}

pub struct Splitter {
    patterns: Vec<Pattern>,
    /// For each function met, whether it is chosen.
    pub names: FxHashMap<String, bool>,
    dump: Option<Dump>,
    /// The function that is being read, with its text if it is chosen.
    open: Option<(String, Option<String>)>,
    /// What a tool said as it crashed.
    pub last_words: Vec<String>,
    /// The pass that its stack dump names.
    pub crashed_in: Option<String>,
    attributes: String,
}

impl Splitter {
    pub fn new(patterns: &[String]) -> Self {
        let patterns = patterns.iter().map(|it| Pattern::new(it)).collect();
        let (names, dump, open, last_words, crashed_in, attributes) = Default::default();
        Self { patterns, names, dump, open, last_words, crashed_in, attributes }
    }

    /// Returns the dump that this line ends.
    pub fn read(&mut self, line: &str) -> Option<Dump> {
        if banner_text(line).is_some() {
            let ended = self.end().map(|dump| Dump { is_complete: true, ..dump });
            self.dump = Banner::read(line).map(Dump::under);
            // Old versions start the module on the line of the banner.
            if let (Some(dump), Some((_, id))) = (&mut self.dump, line.split_once("; ModuleID = "))
            {
                dump.module = Some(id.to_owned());
            }
            return ended;
        }
        if tells_of_a_crash(line) {
            let is_news = !line.starts_with("PLEASE") && !line.starts_with("Stack dump");
            if self.last_words.len() < MOST_LAST_WORDS {
                self.last_words.push(if is_news { quote(line) } else { String::new() });
            }
            return self.end();
        }
        if let Some(id) = line.strip_prefix("; ModuleID = ") {
            return self.start_module(id);
        }
        if self.open.is_some() {
            self.read_in_function(line);
        } else if self.dump.is_some() {
            self.read_between_functions(line);
        } else if let Some((_, pass)) = line.split_once(".\tRunning pass ") {
            self.crashed_in = Some(quote(pass));
        }
        None
    }

    /// Ends the dump that is being read.
    pub fn end(&mut self) -> Option<Dump> {
        let is_in_function = self.open.take().is_some();
        self.dump.take().map(|dump| Dump { is_broken: dump.is_broken || is_in_function, ..dump })
    }

    /// A module that belongs to no banner is the tool's output, which went to the same file.
    fn start_module(&mut self, id: &str) -> Option<Dump> {
        let awaits_code = |dump: &Dump| {
            !dump.has_code() && !matches!(dump.banner.moment, Moment::Unchanged | Moment::Filtered)
        };
        let ended = if self.dump.as_ref().is_some_and(awaits_code) { None } else { self.end() };
        self.dump.get_or_insert_with(|| Dump::under(Banner::BETWEEN)).module = Some(id.to_owned());
        ended
    }

    fn read_between_functions(&mut self, line: &str) {
        let Some(dump) = &mut self.dump else { return };
        if line.starts_with("define ") && line.ends_with('{') {
            let name = functions(line).next().map(|it| it.name()).unwrap_or_default();
            self.start_function(name, line);
        } else if let Some(rest) = line.strip_prefix("# Machine code for function ") {
            dump.is_machine_code = true;
            let name = rest.rsplit_once(':').map_or(rest, |(name, _)| name);
            self.start_function(name.to_owned(), line);
        } else if line.starts_with("; Function Attrs") {
            self.attributes = format!("{line}\n");
        } else if let Some(blocks) = &mut dump.loop_blocks {
            blocks.extend(is_code(line).then_some([line, "\n"]).into_iter().flatten());
        } else if !dump.has_code() {
            if matches!(line, "; Preheader:" | "; Loop:") || is_label(line) {
                dump.loop_blocks = Some(format!("{line}\n"));
            } else if let (Some(unit), Unit::Unnamed) = (Unit::in_brackets(line), &dump.banner.unit)
            {
                dump.banner.unit = unit;
            }
            let uncoloured = line.trim_start_matches("\x1b[31m").trim_start_matches("\x1b[32m");
            dump.is_a_diff |= uncoloured.starts_with("+  ") || uncoloured.starts_with("-  ");
        } else {
            dump.is_complete |= line.starts_with("attributes #") || line.starts_with("!0 = ");
        }
    }

    fn start_function(&mut self, name: String, header: &str) {
        let attributes = std::mem::take(&mut self.attributes);
        let text = self.is_chosen(&name).then(|| format!("{attributes}{header}\n"));
        if let Some(dump) = &mut self.dump
            && (dump.subject.is_none()
                || matches!(&dump.banner.unit, Unit::Function(it) if *it == name))
        {
            dump.subject = Some(name.clone());
        }
        self.open = Some((name, text));
    }

    fn read_in_function(&mut self, line: &str) {
        let (Some(dump), Some((_, text))) = (&mut self.dump, &mut self.open) else { return };
        if line.starts_with("define ") || line.starts_with("# Machine code for") {
            // Threads have printed over each other.
            (dump.is_broken, self.open) = (true, None);
            return;
        }
        let is_last = line == "}" || line.starts_with("# End machine code for function ");
        if let Some(text) = text {
            if dump.is_machine_code {
                text.extend([without_slot_index(line), "\n"]);
            } else if is_last || is_code(line) {
                text.extend([line, "\n"]);
            }
        }
        if let Some((name, Some(text))) = self.open.take_if(|_| is_last) {
            dump.functions.push((name, text));
        }
    }

    pub fn has_never_met(&self, name: &str) -> bool {
        self.names.len() < MOST_NAMES_REMEMBERED && !self.names.contains_key(name)
    }

    fn is_chosen(&mut self, name: &str) -> bool {
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        let is_chosen = self.patterns.is_empty() || self.patterns.iter().any(|it| it.matches(name));
        if is_chosen || self.names.len() < MOST_NAMES_REMEMBERED {
            self.names.insert(name.to_owned(), is_chosen);
        }
        is_chosen
    }
}

/// Whether LLVM could have printed the line in a function. Other programs write to a log too.
fn is_code(line: &str) -> bool {
    let indentation = line.bytes().take_while(|&byte| byte == b' ').count();
    line.is_empty() || line.starts_with(';') || matches!(indentation, 2 | 4 | 10) || is_label(line)
}

fn is_label(line: &str) -> bool {
    !line.starts_with(' ') && matches!(statements(line)[..], [Statement::Label(_)])
}

/// Around register allocation each line starts with its position, as in `16B`, and a tab.
fn without_slot_index(line: &str) -> &str {
    let is_index = |text: &str| text.trim_end_matches('B').bytes().all(|it| it.is_ascii_digit());
    line.split_once('\t').filter(|(index, _)| is_index(index)).map_or(line, |(_, code)| code)
}

fn quote(line: &str) -> String {
    line.chars().take(LONGEST_QUOTE).collect()
}

use indicatif::ProgressBar;

use super::{CodeGenerator, OTHER_PASSES};
use crate::pipeline::{History, Input, Pipeline, Plan, Subjects};
use crate::tools::Program;

const TARGET: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";
const SUM: &str = "define i32 @f(ptr %p, i64 %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %end, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr [3 x i32], ptr %p, i64 %i
  %item = load i32, ptr %at
  %more = add i32 %sum, %item
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}";

fn history(llc_passes: Option<&'static [&'static str]>) -> History {
    let generator = CodeGenerator { llc: Program::Llc.find().unwrap(), arguments: Vec::new() };
    let pipeline = Pipeline {
        plan: Plan::new(Vec::new(), generator.places(TARGET).unwrap()),
        llc_passes,
        redoes_idle_runs: false,
        input: Input::Bytes([TARGET, SUM].concat().into()),
        tagged: None,
        optimizer: None,
        generator: Some(generator),
        until: None,
        subjects: Subjects {
            names: vec!["f".into()],
            are_all: false,
            in_module: 1,
            with_steps: false,
        },
        experiments: None,
        outside_remarks: Vec::new(),
    };
    pipeline.observe(&ProgressBar::hidden(), None).unwrap().histories.remove(0)
}

#[test]
fn a_watched_pass_gets_its_own_changes_and_no_others() {
    const WATCHED: &[&str] = &["codegenprepare", "x86-isel", "machine-sink", "branch-folder"];
    let code = |state: &crate::pipeline::history::State| {
        let lines = state.blocks.iter().flat_map(|block| &block.lines);
        lines.map(|line| line.code.clone()).collect::<Vec<_>>()
    };
    let changes = |history: &History, is_wanted: &dyn Fn(&str) -> bool| {
        let visits =
            history.visits.iter().filter(|it| it.change.is_some() && is_wanted(&it.run.name));
        visits
            .map(|it| (it.run.label.clone(), code(&it.before), code(&it.after)))
            .collect::<Vec<_>>()
    };
    let (all, some) = (history(None), history(Some(WATCHED)));
    let expected = changes(&all, &|name| WATCHED.contains(&name));
    assert!(expected.len() >= 3);
    assert_eq!(changes(&some, &|name| name != OTHER_PASSES), expected);
    assert_eq!(code(some.end()), code(all.end()));
}

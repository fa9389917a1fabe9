//! A course exercise: add a rule that SimplifyCFG does not have, and draw each step.
//!
//! ```sh
//! cargo run --example own_rule -- cfg
//! ```

use std::error::Error;
use std::path::PathBuf;

use cfglens::{
    About, BlockId, Context, Function, Miss, Module, Profile, Rule, Sentence, Shape, Simplifier,
    Verdict,
};
use cfglens::{refusal, sentence};

const EXAMPLE: &str = "
declare void @effect(i32)

define void @example() {
entry:
  br i1 undef, label %left, label %right
left:
  call void @effect(i32 1)
  br label %exit
right:
  call void @effect(i32 2)
  br label %exit
exit:
  ret void
}";

/// The fields are what the matcher found, and all that the rewrite needs.
struct FoldUndefinedBranch {
    block: BlockId,
    taken: BlockId,
}

impl Rule for FoldUndefinedBranch {
    const ABOUT: &'static About = &About {
        name: "fold-undefined-branch",
        llvm: "none",
        summary: "Turns a branch on `undef` or `poison` into a jump.",
        picture: "br undef, a, b  ⇒  br a",
        soundness: "Such a branch is undefined behaviour, so any outcome will do.",
        example: EXAMPLE,
        source: file!(),
    };

    fn find(f: &Function, block: BlockId, cx: &Context) -> Verdict<Self> {
        let (condition, targets) = f.branch(block).shape()?;
        if !condition.is_undefined() {
            return Err(Miss::OtherShape);
        }
        match targets.into_iter().find(|&target| !cx.is_loop_header(target)) {
            Some(taken) => Ok(Self { block, taken }),
            None => refusal!("either way {} might loop for ever", block).into(),
        }
    }

    fn explain(&self, _: &Function) -> Sentence {
        sentence!(
            "{} branches on an undefined value, so it may as well go to {}.",
            self.block,
            self.taken
        )
    }

    fn rewrite(self, f: &mut Function, _: &Context) {
        f.fold_to_jump(self.block, self.taken);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or_else(|| "cfg".into()));
    std::fs::create_dir_all(&folder)?;

    let function = Module::parse("example", EXAMPLE)?.function("example")?;
    let simplifier =
        Simplifier::new(Profile::Basic).with_rule::<FoldUndefinedBranch>().verify(true);
    let trace = simplifier.trace(function)?;

    std::fs::write(folder.join("step-0.svg"), trace.before().to_svg("before"))?;
    let (mut replay, mut number) = (trace.replay(), 0);
    while let Some(step) = replay.advance() {
        number += 1;
        let path = folder.join(format!("step-{number}.svg"));
        std::fs::write(&path, replay.function().to_svg(step.rule().name))?;
        println!("{}: {}", path.display(), step.explanation());
    }
    Ok(())
}

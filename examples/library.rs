//! Uses cfglens as a library: loads a module, prints each step of each function, then the result.
//!
//! ```sh
//! cargo run --example library -- examples/all-four.ll
//! ```

use cfglens::{Module, Profile, Simplifier};

fn main() -> cfglens::Result<()> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "examples/all-four.ll".to_owned());
    let module = Module::load(path)?;
    let simplifier = Simplifier::new(Profile::Basic);

    let mut traces = Vec::new();
    for function in module.functions()? {
        let trace = simplifier.trace(function)?;
        println!("; @{}", trace.before().name());
        for step in trace.steps() {
            println!(";   {}: {}", step.rule().name, step.explanation());
        }
        traces.push(trace);
    }
    print!("{}", module.print_with(traces.iter().map(|trace| trace.after())));
    Ok(())
}

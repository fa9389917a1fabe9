//! The public API, as a program outside the crate uses it.

#[path = "../../examples/classic.rs"]
#[expect(dead_code, reason = "its `main`")]
mod classic;

use cfglens::petgraph::algo;
use cfglens::{Function, Module, Opcode, Predicate, Profile, Simplifier, Value, graph};

use crate::support::{cfglens, page_data, project};

/// Each reachable block's successors, with blocks numbered as a walk meets them.
fn shape(f: &Function) -> Vec<Vec<usize>> {
    use cfglens::petgraph::visit::{Dfs, Walker};
    let order: Vec<_> = Dfs::new(f, f.entry()).iter(f).collect();
    assert_eq!(order.len(), f.block_count());
    let number = |block| order.iter().position(|&other| other == block).unwrap();
    order.iter().map(|&block| f.successors(block).map(number).collect()).collect()
}

#[test]
fn the_classic_example_gets_the_graphs_of_the_basic_profile() {
    let mut changed = 0;
    for entry in project("examples").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if !path.extension().is_some_and(|it| it == "ll" || it == "c" || it == "cpp") {
            continue;
        }
        let input = cfglens(["simplify", path.to_str().unwrap(), "--stop-after", "0"]).succeeds();
        for f in Module::parse("input", input.stdout).unwrap().functions().unwrap() {
            let [ours, basic] = [classic::pass(), Simplifier::new(Profile::Basic)]
                .map(|pass| pass.trace(f.clone()).unwrap());
            assert_eq!(shape(ours.after()), shape(basic.after()), "{}", path.display());
            changed += usize::from(!ours.steps().is_empty());
        }
    }
    assert!(changed >= 8, "{changed}");
}

#[test]
fn a_page_shows_the_steps_of_ones_own_rules() {
    let f = Module::load(project("examples/all-four.ll")).unwrap().function("find").unwrap();
    let page = classic::pass().page("mine", &[classic::pass().trace(f).unwrap()]).unwrap();
    let index = page_data(&page, "index");
    let rules: Vec<_> = index["rules"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert!(rules.iter().any(|name| *name == "merge-blocks"), "{rules:?}");
    assert!(rules.iter().all(|name| *name != "merge-into-predecessor"), "{rules:?}");
}

#[test]
fn petgraphs_algorithms_run_on_a_function_that_has_lost_blocks() {
    let mut f = Module::load(project("examples/all-four.ll")).unwrap().function("find").unwrap();
    Simplifier::new(Profile::Basic).run(&mut f).unwrap();
    let (theirs, ours) =
        (algo::dominators::simple_fast(&f, f.entry()), graph::Dominators::new(&f, f.entry()));
    assert!(f.blocks().all(|block| theirs.immediate_dominator(block) == ours.parent(block)));
    assert_eq!(algo::tarjan_scc(&f).concat().len(), f.block_count());
    assert_eq!(algo::dijkstra(&f, f.entry(), None, |_| 1).len(), f.block_count());
    assert!(algo::toposort(&f, None).is_err());
}

#[test]
fn every_instruction_has_an_opcode_and_new_ones_are_valid() {
    for f in Module::load(project("tests/inputs/syntax.ll")).unwrap().functions().unwrap() {
        let text = f.to_string();
        let mut insts = f.blocks().flat_map(|block| f.insts(block));
        assert!(insts.all(|inst| text.contains(f.opcode(inst).keyword())), "{text}");
    }
    let module = Module::parse("abs", "define i8 @f(i8 %x) { ret i8 %x }").unwrap();
    let mut f = module.function("f").unwrap();
    let (ret, x, zero) = (f.terminator(f.entry()), Value::Arg(0), Value::int(8, 0));
    let negated = f.create_binary(ret, Opcode::Sub, [zero, x], "negated");
    let test = f.create_icmp(ret, Predicate::Slt, [x, zero], "");
    let result = f.create_select(ret, [test.into(), negated.into(), x], "abs");
    f.set_operand(ret, 0, result.into());
    let tail = f.split_block(ret, "tail");
    f.merge_blocks(f.entry(), tail);
    let text = module.print_with([&f]);
    assert!(text.contains("icmp slt i8 %x, 0") && text.contains("i8 %negated, i8 %x"), "{text}");
    assert_eq!(Module::parse("result", text).unwrap().function("f").unwrap().block_count(), 1);
}

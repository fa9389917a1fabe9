//! A verdict of "wrong" must be true: on hand-made pairs, and on the work of sound optimisers.

use fastrand::Rng;

use super::value::{member_count, member_types};
use super::{Answer, Finding, Input, Limits, Program, Setup, judge_any_choice};
use crate::ir::{GlobalKind, Type, Value};
use crate::{Function, Module, Profile, Simplifier};

const DECLARATIONS: &str = "@g = global i8 0
    declare void @effect(i8)
    declare void @returns(i8) willreturn nounwind
    declare i8 @pure(i8) memory(none) willreturn nounwind
    declare i8 @abs(i8)
    declare void @read(ptr)";

/// Each body has `;` between its lines, and belongs to `i8 @f(i8 %x, ptr %p)`.
fn verdict(before: &str, after: &str, x: &str) -> Finding {
    let [before, after] = [before, after].map(|body| {
        let body = body.replace(';', "\n");
        Function::parse(&format!("{DECLARATIONS}\ndefine i8 @f(i8 %x, ptr %p) {{\n{body}\n}}"))
    });
    let limits = Limits { steps: 1000, ..Limits::default() };
    let setup = Setup::parse(&before, &format!("{x}, i8[0, 0]"), &[], &[], limits).unwrap();
    judge_any_choice(&Program::new(&before), &Program::new(&after), &setup).finding
}

#[test]
fn a_rewrite_is_wrong_only_if_no_choice_explains_it() {
    const FROZEN_BRANCH: &str =
        "%c = freeze i1 poison; br i1 %c, label %a, label %b; a: ret i8 1; b: ret i8 2";
    const WIDE_BRANCH: &str = "%n = freeze i32 undef; %c = icmp eq i32 %n, 77; br i1 %c, label %a, label %b; a: ret i8 1; b: ret i8 2";
    const NAN_BITS: &str = "%n = fdiv float 0.0, 0.0; %b = bitcast float %n to i32; %r = trunc i32 %b to i8; ret i8 %r";
    const ADDRESS: &str = "%v = alloca i8; %r = ptrtoint ptr %v to i8; ret i8 %r";
    #[rustfmt::skip]
    let cases = [
        ("same", "ret i8 %x", "%r = add i8 %x, 0; ret i8 %r", "3"),
        ("wrong", "ret i8 %x", "ret i8 4", "3"),
        ("allowed", "ret i8 %x", "ret i8 4", "poison"),
        ("allowed", "ret i8 %x", "ret i8 4", "undef"),
        ("wrong", "ret i8 %x", "ret i8 poison", "undef"),
        ("wrong", "%r = mul i8 %x, 2; ret i8 %r", "%r = add i8 %x, %x; ret i8 %r", "undef"),
        ("allowed", "%r = add i8 %x, %x; ret i8 %r", "%r = mul i8 %x, 2; ret i8 %r", "undef"),
        ("wrong", "%r = freeze i8 %x; ret i8 %r", "ret i8 %x", "undef"),
        ("allowed", "%r = freeze i8 %x; ret i8 %r", "ret i8 9", "poison"),
        ("wrong", "ret i8 0", "%r = freeze i8 %x; ret i8 %r", "poison"),
        ("allowed", FROZEN_BRANCH, "ret i8 1", "0"),
        ("wrong", FROZEN_BRANCH, "ret i8 3", "0"),
        ("unknown", WIDE_BRANCH, "ret i8 1", "0"),
        ("unknown", NAN_BITS, "ret i8 5", "0"),
        ("unknown", "%r = call i8 @abs(i8 3); ret i8 %r", "ret i8 3", "0"),
        ("unknown", ADDRESS, "ret i8 100", "0"),
        ("allowed", "unreachable", "call void @effect(i8 1); ret i8 0", "0"),
        ("wrong", "call void @effect(i8 1); unreachable", "ret i8 0", "0"),
        ("allowed", "call void @returns(i8 1); unreachable", "ret i8 0", "0"),
        ("wrong", "call void @effect(i8 1); ret i8 0", "call void @effect(i8 2); ret i8 0", "0"),
        ("same", "call i8 @pure(i8 1); ret i8 0", "ret i8 0", "0"),
        ("same", "store i8 1, ptr %p; store i8 2, ptr %p; ret i8 0", "store i8 2, ptr %p; ret i8 0", "0"),
        ("same", "ret i8 0", "store i8 0, ptr @g; ret i8 0", "0"),
        ("wrong", "ret i8 0", "store i8 1, ptr @g; ret i8 0", "0"),
        ("wrong", "store volatile i8 0, ptr %p; ret i8 0", "ret i8 0", "0"),
        ("wrong", "store i8 1, ptr @g; call void @effect(i8 1); ret i8 0", "call void @effect(i8 1); store i8 1, ptr @g; ret i8 0", "0"),
        ("wrong", "%v = alloca i8; store i8 1, ptr %v; call void @read(ptr %v); ret i8 0", "%v = alloca i8; call void @read(ptr %v); ret i8 0", "0"),
        ("same", "%u = alloca i64; %v = alloca i8; call void @read(ptr %v); ret i8 0", "%v = alloca i8; call void @read(ptr %v); ret i8 0", "0"),
        ("wrong", "call void @read(ptr %p); ret i8 0", "call void @read(ptr @g); ret i8 0", "0"),
        ("unknown", "ret i8 0", "br label %l; l: br label %l", "0"),
        ("unknown", "br label %l; l: br label %l", "ret i8 0", "0"),
    ];
    for (wanted, before, after, x) in cases {
        let finding = verdict(before, after, x);
        assert_eq!(finding.in_words().0, wanted, "{before} ⇒ {after} on {x}: {finding:?}");
    }
}

fn random_input(rng: &mut Rng, ty: Type, depth: u32) -> Input {
    match (rng.u8(..24), ty) {
        _ if member_count(ty).is_some() => {
            Input::Members(member_types(ty).map(|ty| random_input(rng, ty, depth)).collect())
        }
        (0, _) if depth == 0 => Input::Poison,
        (1, _) if depth == 0 => Input::Undef,
        (2, _) => Input::Bits(0),
        (_, Type::Ptr(_)) if depth < 2 && rng.bool() => {
            let types: Vec<_> = (0..12).map(|_| [ty, Type::Int(64)][rng.usize(..2)]).collect();
            Input::Object(
                types.into_iter().map(|ty| (ty, random_input(rng, ty, depth + 1))).collect(),
            )
        }
        (_, Type::Ptr(_)) => Input::Bytes((0..512).map(|_| rng.u8(..4) * rng.u8(..2)).collect()),
        (3..8, _) => Input::Bits(rng.u128(..)),
        _ => Input::Bits(rng.i128(-2..9) as u128),
    }
}

/// Runs both on random inputs. Returns how many runs were compared to the end, and the first fault.
fn try_at_random(before: &Function, after: &Function, rng: &mut Rng) -> (usize, Option<String>) {
    let calls =
        before.blocks().flat_map(|block| before.insts(block)).filter_map(|it| before[it].call());
    let callees: Vec<_> = calls.filter_map(|call| Value::as_global(call.callee())).collect();
    let (programs, mut compared) = ([before, after].map(Program::new), 0);
    for _ in 0..12 {
        let mut setup =
            Setup { limits: Limits { steps: 3000, ..Limits::default() }, ..Setup::default() };
        setup.arguments.extend(before.arguments().iter().map(|it| random_input(rng, it.ty, 0)));
        for callee in &callees {
            if let GlobalKind::Function { ty, .. } = &callee.kind
                && !ty.result.is_ptr()
            {
                let answer = match rng.u8(..8) {
                    0 => Answer::Throws(None),
                    _ => Answer::Returns(random_input(rng, ty.result, 1)),
                };
                setup.answers.push((callee.name.clone(), vec![answer]));
            }
        }
        let comparison = judge_any_choice(&programs[0], &programs[1], &setup);
        match comparison.finding {
            Finding::Wrong(why) => {
                let arguments: String =
                    format!("{:?}", setup.arguments).chars().take(200).collect();
                return (compared, Some(format!("@{}: {why} {arguments}", before.name())));
            }
            Finding::Unknown(_) => {}
            _ => compared += usize::from(comparison.before.undefined.is_none()),
        }
    }
    (compared, None)
}

/// `CFGLENS_MODULES=DIR` tries other modules than the fixtures.
#[test]
fn sound_steps_are_never_called_wrong() {
    let folder = std::env::var("CFGLENS_MODULES").unwrap_or_else(|_| "examples/rules".into());
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let options = "forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;\
        no-keep-loops;hoist-common-insts;sink-common-insts";
    let simplifier = Simplifier::new(Profile::Llvm22).options(options).unwrap();
    let (rng, mut total, mut faults) = (&mut Rng::with_seed(0), 0, Vec::new());
    for path in paths.iter().filter(|path| path.is_file()) {
        for f in Module::load(path).unwrap().functions().unwrap() {
            let trace = simplifier.trace(f).unwrap();
            if !trace.steps().is_empty()
                && trace.steps().iter().all(|it| it.unsoundness().is_none())
            {
                let (compared, fault) = try_at_random(trace.before(), trace.after(), rng);
                total += compared;
                faults.extend(fault.map(|fault| format!("{}: {fault}", path.display())));
            }
        }
    }
    println!("{total} pairs of defined runs were compared");
    assert!(faults.is_empty() && total > 1000, "{total} compared\n{}", faults.join("\n"));
}

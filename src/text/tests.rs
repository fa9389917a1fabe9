use super::listing::{Block, Edge, Listing, SourceLine};
use super::*;

fn edges(listing: &Listing) -> Vec<String> {
    let label = |id: u32| &listing.blocks[id as usize].label;
    let of_block = |block: &Block| {
        let edge = |it: &Edge| format!("{} {:?} {}", block.label, it.kind, label(it.to));
        block.edges.iter().map(edge).collect::<Vec<_>>()
    };
    listing.blocks.iter().flat_map(of_block).collect()
}

const IR: &str = r#"; *** IR Dump Before SROAPass on a;b ***
; Function Attrs: nounwind
define void @"a;b\22\\"(i32 %0, ptr %p) #0 personality ptr @g {
    #dbg_value(i32 %0, !19, !DIExpression(), !24)
  switch i32 %0, label %2 [
    i32 -1, label %"x y"
  ], !dbg !7 ; dir/a.c:3:9 @[ b.c:1:1 ]

2:                                                ; preds = %1
  call void asm "; !1 #2", ""() #3, !srcloc !4
  invoke void @g()
          to label %"x y" unwind label %pad

"x y":
  br i1 true, label %2, label %"x y" ; a.c:4

pad:
  %3 = landingpad { ptr, i32 }
          cleanup
  unreachable
}
"#;

const MACHINE: &str = "# Machine code for function f: NoPHIs
bb.0 (%ir-block.1):
  successors: %bb.12(0x40000000), %bb.1(0x40000000); %bb.12(50.00%), %bb.1(50.00%)
  liveins: $edi
  DBG_VALUE $edi, $noreg
  CALL64pcrel32 @g, <regmask $bh $bl>, implicit $rsp, debug-location !5 :: (load (s64)); a.c:4:15

bb.1.pad (landing-pad):
; predecessors: %bb.0

bb.12.done:
  RET64
# End machine code for function f.
";

/// What LLVM rejects: ancient syntax, demangled names, and a function for each kind of slip.
const PASTE: &str = r#"julia> @code_llvm f(7)
define i32 @(anonymous namespace)::a<int>::size(int) const(i32* %0) nounwind
{
    br label %2
; <label>:2:                ; preds = %1
    switch i32 %x, label %missing [
  i32 0, label %2 ; zero
  ]
}
  define void @slips() {
  twice: br label %empty
    br label %twice
  empty:
  twice:
    call void @"never closed(label %x)
define void @last( {
ret void"#;

#[test]
fn tokens_have_kinds_and_spans() {
    use Kind::*;
    let text = "%\"a;b\" @f(-1.5 é x !7 #0 \"%s\"; \"%c\n\"open %x";
    let kinds = [Local, Global, Punctuation, Number, Punctuation, Word, Metadata, AttributeGroup];
    assert!(tokens(text).map(|it| it.kind).eq(kinds.into_iter().chain([String, Comment, String])));
    assert!(tokens(text).all(|it| text[it.span] == *it.text));
    let found: Vec<_> = tokens_of(text, &[Local, Comment]).map(|it| it.name()).collect();
    assert_eq!(found, ["\"a;b\"", " \"%c"]);
}

#[test]
fn what_llvm_rejects_still_has_functions_blocks_and_successors() {
    let block = |block: &function::BlockText| {
        let code: Vec<_> = block.instructions.iter().map(|it| it.joined().0).collect();
        let targets = code.iter().flat_map(|it| Instruction::new(it).successors()).map(|it| it.0);
        format!("{}: {} {:?}", block.label, code.len(), targets.collect::<Vec<_>>())
    };
    let shape = |it: FunctionText| {
        let blocks: Vec<_> = it.blocks().iter().map(block).collect();
        format!("{} {} | {}", it.name(), it.is_closed, blocks.join(" | "))
    };
    let expected = [
        r#"(anonymous namespace)::a<int>::size(int) const true | 1: 1 ["2"] | 2: 1 ["missing", "2"]"#,
        r#"slips false | twice: 2 ["empty", "twice"] | empty: 0 [] | twice: 1 []"#,
        "last false | 0: 1 []",
    ];
    assert_eq!(functions(PASTE).map(shape).collect::<Vec<_>>(), expected);
}

#[test]
fn ir_keeps_quoted_text_and_drops_shifting_numbers() {
    let listing = functions(IR).next().unwrap().listing();
    assert_eq!(listing.name, "a;b\"\\");
    let expected = [
        "1 Default 2",
        r#"1 Case("-1") "x y""#,
        r#"2 Normal "x y""#,
        "2 Unwind pad",
        r#""x y" True 2"#,
        r#""x y" False "x y""#,
    ];
    assert_eq!(edges(&listing), expected);
    let call = &listing.blocks[1].lines[0];
    assert_eq!((&*call.code, &*call.metadata), (r#"call void asm "; !1 #2", ""()"#, ", !srcloc"));
    let source = |block: usize| listing.blocks[block].lines[0].source.clone().unwrap();
    assert_eq!(source(0), SourceLine { file: "dir/a.c".into(), line: 3, column: 9 });
    assert_eq!(source(2), SourceLine { file: "a.c".into(), line: 4, column: 0 });
    assert!(listing.blocks[3].ends_in_unreachable);
}

#[test]
fn renumbered_metadata_leaves_the_essence_alone() {
    let essence = |text: &str| functions(text).next().unwrap().essence();
    assert_eq!(essence(IR), essence(&IR.replace("!7", "!70").replace("#3", "#4")));
    assert_ne!(essence(IR), essence(&IR.replace("nounwind", "cold")));
    assert_ne!(essence(IR), essence(&IR.replace("!1 #2", "!1 #5")));
}

#[test]
fn machine_code_has_its_successors_as_edges() {
    let MachineFunction { listing, ir_blocks } = machine_function("f", MACHINE);
    assert_eq!(ir_blocks, ["1", "pad", "done"].map(|it| Some(it.to_owned())));
    assert_eq!(edges(&listing), ["bb.0 Jump bb.12.done", "bb.0 Unwind bb.1.pad"]);
    let [call] = &listing.blocks[0].lines[..] else { panic!("{listing:?}") };
    assert_eq!(call.code, "CALL64pcrel32 @g, <regmask>, implicit $rsp");
    assert_eq!(call.source.as_ref().map(|it| it.line), Some(4));
}

#[test]
fn damaged_dumps_give_listings_whose_edges_have_targets() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut follower = crate::matching::Follower::default();
    for _ in 0..2000 {
        let mut text: Vec<char> = [IR, MACHINE, PASTE].concat().chars().collect();
        for _ in 0..random.usize(1..20) {
            let at = random.usize(..text.len());
            text[at] = random.choice("é\"\\%!#;:\n 0}".chars().collect::<Vec<_>>()).unwrap();
        }
        let text: String = text.into_iter().collect();
        crate::fuzzing::reader(&text);
        let listings = functions(&text).inspect(|it| _ = it.essence()).map(|it| it.listing());
        for listing in listings.chain([machine_function("f", &text).listing]) {
            assert_eq!(
                edges(&listing).len(),
                listing.blocks.iter().map(|it| it.edges.len()).sum::<usize>()
            );
            follower.follow(listing);
        }
        (0..2).for_each(|_| follower.follow_machine_function(machine_function("f", &text)));
    }
}

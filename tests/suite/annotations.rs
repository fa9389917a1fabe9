//! Source lines, heat, probabilities and metadata in pictures, and what steps do to debug info.

use serde_json::Value;

use crate::support::{Folder, Run, llvm, page_data};

const SUM: &str = "int work(int);
int sum(const int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    int x = a[i];
    if (__builtin_expect(x < 0, 0))
      s += work(x);
    else if (x > 9) {
      int low = x & 7;
      s += low;
    }
  }
  return s;
}
";

/// Its names imitate what `opt` prints.
const PROFILED: &str = r#"
define void @"\0A - : float = 7.0, int = 7\0A\0A"() { ret void }
define i32 @f(i32 %x, ptr %p) noinline optnone !prof !0 {
entry:
  switch i32 %x, label %exit [ i32 1, label %loop  i32 2, label %loop ], !prof !1
loop:
  %v = load volatile i32, ptr %p, !range !2
  %c = icmp eq i32 %v, 0
  br i1 %c, label %"x: float = 9\0A", label %loop, !prof !3, !llvm.loop !4
"x: float = 9\0A":
  br label %exit
exit:
  %r = call i32 @_ZN3geo4areaEi(i32 %x)
  ret i32 %r
}
declare i32 @_ZN3geo4areaEi(i32)
!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 6, i32 1, i32 1}
!2 = !{i32 0, i32 10}
!3 = !{!"branch_weights", i32 1, i32 99999}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.count", i32 4}
"#;

fn run(folder: &Folder, command: &str) -> Run {
    folder.cfglens(command.split(' ')).succeeds()
}

fn picture(folder: &Folder, name: &str) -> String {
    folder.read(&format!("cfg/{name}.dot")).replace("&quot;", "\"")
}

/// Each block's frequency and count, in order.
fn figures(text: &str, [frequency, count]: [&str; 2]) -> Vec<(f64, u64)> {
    let number = |text: &str| text.split([',', '<', '\n']).next().unwrap().to_owned();
    let read = |rest: &str| {
        let counted = rest.split_once(count).unwrap().1;
        (number(rest).parse().unwrap(), number(counted).parse().unwrap())
    };
    let is_figure = |rest: &&str| rest.starts_with(|first: char| first.is_ascii_digit());
    text.split(frequency).skip(1).filter(is_figure).map(read).collect()
}

#[test]
fn heat_is_what_opt_prints_in_every_kind_of_picture() {
    let folder = Folder::new().with("m.ll", PROFILED);
    run(&folder, "simplify m.ll -o after.ll");
    let by_opt = |file: &str| {
        let mut opt = llvm("opt");
        opt.args(["-disable-output", "-passes=strip,function(print<block-freq>)"]);
        let said = Run::of(opt.arg(folder.path(file))).succeeds().stderr;
        figures(said.split_once("info: f\n").unwrap().1, ["float = ", "count = "])
    };
    let (before, after) = (by_opt("m.ll"), by_opt("after.ll"));
    assert_eq!((before.len(), after.len()), (4, 3));
    let commands =
        ["draw m.ll --steps", "diff m.ll after.ll", "pipeline m.ll --passes simplifycfg -o cfg"];
    for command in commands {
        run(&folder, &format!("{command} -f f --heat -T dot"));
        let drawn = |name| figures(&picture(&folder, name), ["freq ", "count "]);
        assert_eq!((&drawn("f.before"), &drawn("f.after")), (&before, &after), "{command}");
    }
    assert!(picture(&folder, "f.step-001").contains("freq 1, count 1000"));
    let dot = picture(&folder, "f.before");
    let shade = |label| dot.split_once(label).unwrap().1.split('"').nth(3).unwrap();
    assert_ne!(shade("<b>loop <"), shade("<b>entry <"));
}

#[test]
fn edges_carry_probabilities_and_metadata_is_spelled_out() {
    let folder = Folder::new().with("m.ll", PROFILED);
    for command in ["draw m.ll", "diff m.ll m.ll", "pipeline m.ll --passes verify -o cfg"] {
        run(&folder, &format!("{command} -f f -T dot"));
        let dot = picture(&folder, "f.after");
        for label in ["1, 2<br/> 25%", "default<br/> 75%", "T &lt;0.01%", "&gt;99.99%"] {
            assert!(dot.contains(label), "{command}: {label}: {dot}");
        }
        assert!(dot.contains(r#"@"geo::area"(i32 %x)"#) && !dot.contains("freq"), "{command}");

        run(&folder, &format!("{command} -f f -T dot --metadata"));
        let dot = picture(&folder, "f.before");
        for held in ["!range !{i32 0, i32 10}", "i32 99999}", r#"!"llvm.loop.unroll.count""#] {
            assert!(dot.contains(held), "{command}: {held}: {dot}");
        }
    }
}

#[test]
fn source_lines_come_on_request() {
    let folder = Folder::new().with("a.c", SUM).with("b.c", SUM.replace("& 7", "& 3"));
    let commands = ["draw a.c", "diff a.c b.c", "pipeline a.c -o cfg --emit out.ll"];
    for command in commands {
        run(&folder, &format!("{command} -T dot"));
        assert!(!picture(&folder, "sum.before").contains("; a.c:"), "{command}");
        run(&folder, &format!("{command} -T dot --source"));
        assert!(
            picture(&folder, "sum.before").contains("a.c:9  int low = x &amp; 7;"),
            "{command}"
        );
        assert!(picture(&folder, "sum.after").contains(".c:7  s += work(x);"), "{command}");
    }
    let steps = run(&folder, "explain a.c --prepare sroa --source").stdout;
    assert!(steps.contains("; a.c:8  else if (x > 9) {"), "{steps}");
    let answer = run(&folder, "explain a.c --prepare sroa --source --why-not for.cond").stdout;
    assert!(answer.contains("; a.c:4  for (int i = 0;"), "{answer}");
}

#[test]
fn a_file_that_nobody_vouches_for_is_named_but_not_quoted() {
    let source = "#line 1 \"notes.txt\"\nint f(int x) { return x ? 1 : x + 2; }";
    let folder = Folder::new().with("a.c", source).with("notes.txt", "private\n");
    let explained = run(&folder, "explain a.c --prepare sroa --source");
    assert!(explained.stdout.contains("; notes.txt:1\n"), "{}", explained.stdout);
    assert!(explained.stderr.contains("leaves out the source lines of"));
    run(&folder, "draw a.c --source -T dot");
    assert!(!picture(&folder, "f.before").contains("private"));
    run(&folder, "draw a.c --source --source-dir . -T dot");
    assert!(picture(&folder, "f.before").contains("notes.txt:1  private"));
}

/// Of all steps, as `what how`.
fn losses(folder: &Folder, input: &str) -> Vec<String> {
    run(folder, &format!("simplify --trace t.json {input}"));
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    let steps = trace["functions"][0]["steps"].as_array().unwrap();
    let all = steps.iter().filter_map(|step| step["losses"].as_array()).flatten();
    all.map(|loss| format!("{} {}", loss["what"], loss["how"]).replace('"', "")).collect()
}

#[test]
fn steps_tell_of_the_records_and_locations_that_they_lose() {
    let (folder, input) = (Folder::new().with("a.c", SUM), "a.c --prepare sroa -- -g");
    let said = run(&folder, &format!("explain {input}")).stdout;
    run(&folder, &format!("view -o p.html {input}"));
    let page = page_data(&folder.read("p.html"), "function-0").to_string();
    for loss in ["Drops the debug record of `low`", ", 7` from 9:19 to 8:16."] {
        assert!(said.contains(loss) && page.contains(loss), "{loss}: {said}");
    }
    let expected = ["location changed", "location changed", "record dropped", "record dropped"];
    assert_eq!(losses(&folder, input), expected);
}

#[test]
fn weights_that_live_on_in_a_select_are_not_lost() {
    let module = |condition: &str| {
        format!(
            r#"define i32 @f(i1 %c, i32 %x) {{
            entry: br i1 {condition}, label %arm, label %join, !prof !0
            arm:   %y = add i32 %x, 1
                   br label %join
            join:  %r = phi i32 [ %y, %arm ], [ 0, %entry ]
                   ret i32 %r
            }}
            !0 = !{{!"branch_weights", i32 3, i32 2}}"#
        )
    };
    let folder = Folder::new().with("kept.ll", module("%c")).with("lost.ll", module("true"));
    assert_eq!(losses(&folder, "kept.ll"), [""; 0]);
    assert_eq!(losses(&folder, "lost.ll"), ["weights dropped"]);
    let said = run(&folder, "explain lost.ll").stdout;
    assert!(said.contains("Drops the weights of the `br` in %entry: 3:2."), "{said}");
}

//! Pictures for slides, papers and issues. scripts/figures.sh gives them to TeX and Mermaid.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;

use crate::support::{Folder, Run, project};

const FIRST: &str = "define i32 @main() {\nfirst:\n ret i32 1\n}\n";
const SECOND: &str = "define i32 @main() {\nsecond:\n ret i32 2\n}\n";

fn folder() -> Folder {
    let example = |name: &str| fs::read(project("examples").join(name)).unwrap();
    let folder = Folder::new().with("find.ll", example("all-four.ll"));
    folder.with("first.ll", FIRST).with("second.ll", SECOND).with("passes.c", example("passes.c"))
}

/// Without Graphviz, unless the line asks for it.
fn run(folder: &Folder, line: &str) -> Run {
    let no_dot = (!line.contains("--layout")).then_some(("CFGLENS_DOT", "no-such-dot"));
    Run::of(folder.command(line.split(' ')).envs(no_dot))
}

fn files(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// A function with a block for each of `cases`, each with as many `lines` of code.
fn switch(cases: usize, lines: usize) -> String {
    let table = String::from_iter((0..cases).map(|case| format!(" i32 {case}, label %c{case}")));
    let code = |case| {
        format!("c{case}:\n{}ret void\n", format!("call void @f(i32 {case})\n").repeat(lines))
    };
    let blocks = String::from_iter((0..cases).map(code));
    format!("define void @f(i32 %x) {{\nswitch i32 %x, label %c0 [{table}]\n{blocks}}}")
}

#[test]
fn one_picture_is_one_file_for_each_format() {
    let folder = folder();
    run(&folder, "draw find.ll --with-opt --only-picture pair -T pdf,tikz,mermaid,dot").succeeds();
    assert_eq!(
        files(&folder, "cfg"),
        ["find.pair.dot", "find.pair.mmd", "find.pair.pdf", "find.pair.tex"]
    );
    for (line, file) in [
        ("draw find.ll --only-picture after", "find.after.svg"),
        ("pipeline find.ll --passes simplifycfg --only-picture pair", "find.pair.svg"),
        ("diff first.ll second.ll --only-picture diff", "main.diff.svg"),
        ("run first.ll --only-picture before", "main.run-before.svg"),
    ] {
        run(&folder, &format!("{line} -o {file}.d")).succeeds();
        assert_eq!(files(&folder, &format!("{file}.d")), [file]);
        assert_eq!(
            run(&folder, &format!("{line} -o -")).succeeds().stdout,
            folder.read(&format!("{file}.d/{file}"))
        );
    }
    assert!(!folder.path("-").exists());
}

#[test]
fn several_pictures_are_not_printed() {
    let folder = folder();
    for (line, advice) in [
        ("draw find.ll", "--only-picture"),
        ("draw find.ll --only-picture pair -T svg,dot", "2 formats"),
        ("draw find.ll --only-picture pair --steps", "--steps"),
        ("draw passes.c --only-picture pair", "-f"),
        ("diff find.ll find.ll --only-picture pair", "0 functions"),
        ("pipeline find.ll --only-picture pair --json", "--json"),
        ("pipeline find.ll --only-picture pair --emit -", "--emit"),
        ("draw find.ll --as-is --only-picture pair", "only one picture"),
    ] {
        assert_eq!(run(&folder, &format!("{line} -o -")).fails_with(advice).stdout, "");
    }
}

#[test]
fn a_bare_picture_has_only_the_graphs() {
    let folder = folder();
    for format in ["svg", "dot", "tikz", "mermaid"] {
        let line = format!("draw find.ll --only-picture pair -o - -T {format}");
        let [full, bare] =
            ["", " --bare"].map(|it| run(&folder, &(line.clone() + it)).succeeds().stdout);
        for words in ["before", "8 blocks", "back edge"] {
            assert!(full.contains(words) && !bare.contains(words), "{format}: {words}");
        }
        assert!(bare.contains("merged into fetch"), "{format}");
    }
}

#[test]
fn a_block_is_as_high_in_every_panel() {
    let pair =
        run(&folder(), "draw find.ll --with-opt --only-picture pair --bare -o -").succeeds().stdout;
    let mut heights = BTreeMap::<_, Vec<_>>::new();
    for name in pair.lines().filter(|line| line.starts_with("<text") && line.contains("font-size"))
    {
        let label = name.trim_end_matches("</text>").rsplit('>').next().unwrap();
        heights.entry(label).or_default().push(name.split('"').nth(3).unwrap());
    }
    for label in ["entry", "loop", "fetch", "next"] {
        assert_eq!(heights[label], [heights[label][0]; 3], "{label}");
    }
}

#[test]
fn a_pdf_has_text_and_a_page_that_opens() {
    let folder = folder().with("tall.ll", switch(1, 2_000));
    run(&folder, "draw tall.ll --only-picture before -T pdf").succeeds();
    let pdf = fs::read(folder.path("cfg/f.before.pdf")).unwrap();
    let text = String::from_utf8_lossy(&pdf);
    let page = text.split_once("/MediaBox [").unwrap().1.split(']').next().unwrap();
    assert!(page.split(' ').all(|side| side.parse::<f32>().unwrap() <= 14_400.0), "{page}");
    assert!(text.contains("/ToUnicode") && text.contains("/FontFile2") && !text.contains("/Image"));
    let start = memchr::memmem::rfind(&pdf, b">>\nstream\n").unwrap() + ">>\nstream\n".len();
    let mut contents = Vec::new();
    flate2::read::ZlibDecoder::new(&pdf[start..]).read_to_end(&mut contents).unwrap();
    assert!(memchr::memmem::find_iter(&contents, b"\nBT\n").count() > 2_000);
}

#[test]
fn tex_and_mermaid_get_no_more_than_they_take() {
    let modules =
        [("long.ll", switch(10, 300)), ("wide.ll", switch(501, 0)), ("huge.ll", switch(4, 4_000))];
    let folder =
        modules.into_iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let draw =
        |rest| run(&folder, &format!("draw --only-picture before --stop-after 0 -o - {rest}"));
    let chart = draw("long.ll -T mermaid").succeeds().stdout;
    assert!(
        chart.len() <= 50_000 && chart.contains("281 more lines") && chart.contains("left out")
    );
    draw("wide.ll -T mermaid").fails_with("Mermaid takes 500");
    draw("huge.ll -T tikz").fails_with("TeX's memory").fails_with("--fold");

    let tikz = draw("long.ll -T tikz").succeeds().stdout;
    let corner = tikz.split_once("(0,0) rectangle (").unwrap().1.split(')').next().unwrap();
    assert!(tikz.is_ascii() && corner.split(',').all(|it| it.parse::<f32>().unwrap() < 16_383.0));
}

#[test]
fn a_tex_file_of_the_users_own_is_safe() {
    let folder = folder().with("find.pair.tex", r"\section{Mine}");
    let line = "draw find.ll --only-picture pair -T tikz,mermaid -o .";
    run(&folder, line).fails_with("will not write over");
    fs::remove_file(folder.path("find.pair.tex")).unwrap();
    (0..2).for_each(|_| _ = run(&folder, line).succeeds());
}

#[test]
fn two_modules_share_a_folder() {
    for flags in
        ["svg", "dot", "png", "pdf", "tikz", "mermaid", "svg --layout dot", "pdf --layout dot"]
    {
        let folder = folder();
        let draw = |input| {
            run(&folder, &format!("draw {input} --only-picture after -T {flags}")).succeeds().stderr
        };
        let is_quiet = |input| !draw(input).contains("main");
        assert!(is_quiet("first.ll"));
        let first = folder.path("cfg").join(&files(&folder, "cfg")[0]);
        let picture = fs::read(&first).unwrap();
        assert!(draw("second.ll").contains("main.* is of first.ll and stays"), "{flags}");
        assert!(is_quiet("second.ll") && fs::read(&first).unwrap() == picture, "{flags}");

        fs::write(folder.path("first.ll"), SECOND).unwrap();
        assert!(is_quiet("./cfg/../first.ll") && fs::read(&first).unwrap() != picture, "{flags}");
        let names = files(&folder, "cfg");
        assert!(names.len() == 2 && names.concat().contains("second.ll.after."), "{names:?}");
    }
}

#[test]
fn modules_are_told_apart_whatever_they_are_called() {
    let folder = folder();
    for place in ["a", "b", "c", "b"] {
        fs::create_dir_all(folder.path(place)).unwrap();
        fs::write(folder.path(place).join("m.ll"), FIRST).unwrap();
        let mut draw = folder.command("draw m.ll --only-picture after -o ../cfg".split(' '));
        Run::of(draw.current_dir(folder.path(place))).succeeds();
    }
    let names = files(&folder, "cfg");
    assert!(
        names.len() == 3 && names[..2] == ["main.after.svg", "main~m.ll.after.svg"],
        "{names:?}"
    );

    let is_noted = |input| {
        let mut draw = folder.command("draw - -o piped".split(' '));
        Run::of(draw.stdin(fs::File::open(folder.path(input)).unwrap()))
            .stderr
            .contains("drawn over")
    };
    assert_eq!(["first.ll", "first.ll", "second.ll"].map(is_noted), [false, false, true]);
}

#[test]
fn a_comparison_belongs_to_its_old_module() {
    let folder = folder().with("third.ll", SECOND);
    run(&folder, "draw first.ll -T svg").succeeds();
    let is_noted =
        |new| run(&folder, &format!("diff first.ll {new} -T svg")).stderr.contains("drawn over");
    assert_eq!(["second.ll", "second.ll", "third.ll"].map(is_noted), [false, false, true]);
    assert_eq!(files(&folder, "cfg").len(), 4);
}

#[test]
fn each_pass_that_changes_a_graph_is_drawn() {
    let folder = folder();
    let passes = |list: &str| {
        let line = format!("pipeline passes.c -f sum -o cfg --steps -T svg --passes {list}");
        let notes = run(&folder, &line).succeeds().stderr;
        (
            Vec::from_iter(files(&folder, "cfg").into_iter().filter(|it| it.contains(".pass-"))),
            notes,
        )
    };
    let (names, _) = passes("sroa,simplifycfg,instsimplify,loop(loop-rotate)");
    assert_eq!(names, ["sum.pass-001-simplifycfg.svg", "sum.pass-002-loop-rotate.svg"]);
    assert!(folder.read("cfg/sum.pass-002-loop-rotate.svg").contains("on the loop at %for.cond"));
    let (names, notes) = passes("sroa,simplifycfg");
    assert!(
        names == ["sum.pass-001-simplifycfg.svg"] && notes.contains("deleted 1 picture"),
        "{notes}"
    );
}

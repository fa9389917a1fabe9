//! The built-in layout as it comes out in SVG. Its geometry is tested beside its code.

use crate::draw::Drawing;

/// The advance of DejaVu Sans Mono, in ems.
const ADVANCE: f64 = 0.602_06;

fn number(element: &str, name: &str) -> Option<f64> {
    element.split_once(&format!(" {name}=\""))?.1.split('"').next()?.parse().ok()
}

/// The number of letters between the tags.
fn letters(element: &str) -> usize {
    let content: String = element.split('<').filter_map(|it| Some(it.split_once('>')?.1)).collect();
    content.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").chars().count()
}

fn assert_text_fits(svg: &str) {
    let root = svg.lines().next().unwrap();
    let boxes: Vec<[f64; 4]> = (svg.lines().filter(|line| line.starts_with("<rect")))
        .map(|rect| ["x", "y", "width", "height"].map(|name| number(rect, name).unwrap_or(0.0)))
        .collect();
    let texts: Vec<_> = svg.lines().filter(|line| line.starts_with("<text")).collect();
    assert!(texts.len() > 5);
    for text in texts {
        let (x, y) = (number(text, "x").unwrap(), number(text, "y").unwrap());
        let size = number(text, "font-size").or(number(root, "font-size")).unwrap();
        let end = x + letters(text) as f64 * size * ADVANCE;
        for [left, top, width, height] in &boxes {
            let starts_inside =
                (*left..left + width).contains(&x) && (*top..top + height).contains(&y);
            assert!(!starts_inside || end <= left + width, "{text}");
        }
    }
}

#[test]
fn text_fits_its_box_and_the_sheet() {
    let long = "w".repeat(500);
    let cases: String = (0..60).map(|n| format!("i32 {}, label %{long}\n", n * 1001)).collect();
    let module = format!(
        "define void @{long}(i32 %x) {{\nswitch i32 %x, label %end [{cases}]\n\
         {long}:\ncall void @{long}(i32 1)\nbr label %end\nend:\nret void\n}}"
    );
    let drawing = Drawing::of_text(&module, "-T svg").succeeds();
    assert_text_fits(&drawing.text(&format!("{}.pair.svg", &long[..120])));

    for flags in ["", "--names-only"] {
        let drawing = Drawing::of("examples/all-four.ll", &format!("--steps {flags}")).succeeds();
        for kind in ["diff", "pair", "step-001"] {
            assert_text_fits(&drawing.text(&format!("find.{kind}.svg")));
        }
    }
}

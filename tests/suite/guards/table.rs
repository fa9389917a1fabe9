//! Turns a table of `tests/inputs/guards/` into a module: each of its rows in each shape.
//!
//! A table is the top of a module, a line `; rows`, and then rows of this form:
//!
//! ```text
//! TYPE: CODE [or else TWIN] [after HEAD] [given PARAMETERS] [with ATTRIBUTES] [; EXCEPTION]
//! ```
//!
//! `; ` separates instructions. The last one's result has the type, and becomes `%v`. `TWIN` stands
//! on the other path, and `HEAD` in the entry. `EXCEPTION` is `differs: WHY` or `opt fails`.

use std::fmt::Write;

const SHAPES: &str = include_str!("../../inputs/guards/shapes.txt");
const PARAMETERS: &str = "i1 %c, i1 %d, i32 %n, i32 %y, i64 %w, double %f, float %g, ptr %q, \
                          <4 x i32> %vec, <vscale x 4 x i32> %sv";
const DECLARATIONS: &str = "
declare void @first(...)
declare void @second(...)
declare i1 @test(...) nounwind willreturn memory(none)
declare i32 @personality(...)
";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    AsOpt,
    /// On purpose, in at least one shape.
    Differs,
    /// `opt` crashes or writes invalid IR.
    OptFails,
}

pub struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    pub expected: Expected,
}

pub struct Table<'a> {
    top: &'a str,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Table<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (top, _) = text.split_once("; rows\n").expect("the table has rows");
        let lines = (1..).zip(text.lines()).skip(top.lines().count());
        let rows = lines.filter(|(_, text)| !text.starts_with(';')).map(|(line, text)| {
            let (text, expected) =
                match (text.split_once(" ; differs: "), text.strip_suffix(" ; opt fails")) {
                    (Some((text, _why)), _) => (text, Expected::Differs),
                    (_, Some(text)) => (text, Expected::OptFails),
                    _ => (text, Expected::AsOpt),
                };
            Row { line, text, expected }
        });
        Self { top, rows: rows.collect() }
    }

    /// Each function is named `lineN.SHAPE`.
    pub fn module(&self, is_wanted: impl Fn(&Row) -> bool) -> String {
        let mut module = [self.top, DECLARATIONS].concat();
        for row in self.rows.iter().filter(|row| is_wanted(row)) {
            for shape in SHAPES.split("\n\n") {
                let (name, _) = shape["; ".len()..].split_once(':').expect("the shape has a name");
                if let Some(function) = Parts::of(row.text).in_shape(shape) {
                    write!(module, "define void @line{}.{name}{function}", row.line).unwrap();
                }
            }
        }
        module
    }
}

struct Parts<'a> {
    ty: &'a str,
    code: &'a str,
    twin: Option<&'a str>,
    head: Option<&'a str>,
    parameters: Option<&'a str>,
    attributes: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(row: &'a str) -> Self {
        let (ty, mut code) = row.split_once(": ").expect("the row has a type");
        let [attributes, parameters, head, twin] = [" with ", " given ", " after ", " or else "]
            .map(|word| {
                let part;
                (code, part) = code.split_once(word)?;
                Some(part)
            });
        Self { ty, code, twin, head, parameters, attributes }
    }

    /// From the parameters to the closing brace. `None` if the row does not fit the shape.
    fn in_shape(&self, shape: &str) -> Option<String> {
        let defines = |name: &str| shape.contains(&format!("{name} = "));
        let head = self.head.unwrap_or("");
        let fits = (self.twin.is_none() || shape.contains("TWIN"))
            && !(defines("%x") && (head.contains("%x") || head.contains("%p")));
        let mut body = fits.then(|| shape.to_owned())?;
        let (code, twin) =
            (self.spelled(self.code, ""), self.spelled(self.twin.unwrap_or(self.code), ".b"));
        if shape.contains("INVOKE") {
            body = body
                .replace("INVOKE_CODE", &as_invoke(&code)?)
                .replace("INVOKE_TWIN", &as_invoke(&twin)?);
        }
        if shape.contains("TRUTH") {
            body = body.replace("TRUTH", &self.truth()?);
        }
        if self.ty == "void" {
            body = body.replace("%v.b", "1").replace("%v", "1");
        }
        let body = body
            .replace("TYPE", if self.ty == "void" { "i32" } else { self.ty })
            .replace(
                "ZERO",
                if self.ty.starts_with("target") { "poison" } else { "zeroinitializer" },
            )
            .replace("HEAD", &head.replace("; ", "\n"))
            .replace("CODE", &code)
            .replace("TWIN", &twin);
        let optional = [
            (!defines("%x")).then_some("i32 %x"),
            (!defines("%p")).then_some("ptr %p"),
            self.parameters,
        ];
        let parameters: Vec<_> =
            [PARAMETERS].into_iter().chain(optional.into_iter().flatten()).collect();
        let (parameters, attributes) = (parameters.join(", "), self.attributes.unwrap_or(""));
        Some(format!("({parameters}) {attributes} personality ptr @personality {{\n{body}\n}}\n"))
    }

    /// With `suffix` after `%v`, and after the one other name that code may define, `%t`.
    fn spelled(&self, code: &str, suffix: &str) -> String {
        let (before, last) = code.rsplit_once("; ").unwrap_or(("", code));
        let result = if self.ty == "void" { String::new() } else { format!("%v{suffix} = ") };
        format!("{}\n{result}{last}", before.replace("; ", "\n"))
            .replace("%t", &format!("%t{suffix}"))
    }

    fn truth(&self) -> Option<String> {
        match self.ty {
            ty if ty.starts_with('i') => Some(format!("icmp sgt {ty} %v, 0")),
            ty if ty.starts_with("ptr") => Some(format!("icmp eq {ty} %v, null")),
            ty @ ("float" | "double") => Some(format!("fcmp oeq {ty} %v, 0.0")),
            _ => None,
        }
    }
}

/// `None` unless the code is one call that an `invoke` could make as it stands.
fn as_invoke(code: &str) -> Option<String> {
    let rules_out = ["tail ", "@llvm.", " asm ", " nnan ", "!prof", "!mmra"];
    let fits = code.starts_with('\n')
        && code.contains("call ")
        && !rules_out.iter().any(|word| code.contains(word));
    let (call, metadata) = code.split_at(code.find(", !").unwrap_or(code.len()));
    fits.then(|| {
        format!(
            "{} to label %exit unwind label %pad{metadata}",
            call.replacen("call ", "invoke ", 1)
        )
    })
}

//! Puts the template, the styles, the script's modules and the data together.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use serde::Serialize;

use super::sources::Sources;
use super::{Page, Timeline, data};

/// The names and texts of files in a folder of `web/`.
macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:ident)*) => {
        &[$((
            stringify!($name),
            include_str!(concat!("../../../web/", $folder, "/", stringify!($name), $extension)),
        )),*]
    };
}

const TEMPLATE: &str = include_str!("../../../web/page.html");
const STYLES: &[(&str, &str)] = embed!("style", ".css": theme page lists details screens graph);
const MODULES: &[(&str, &str)] = embed!("src", ".js":
    address app arrow biography camera card code commands data dom export finder flow framing
    geometry gestures history inspector link listbox lists morph motion outline pane parts picture
    player scene session stage story structure subject walks
);

impl Page {
    /// The whole file.
    pub fn html(&self, sources: &Sources) -> String {
        let styles = STYLES
            .iter()
            .map(|(name, css)| format!("<style id=\"{name}-style\">\n{css}</style>\n"));
        let functions = self.functions.par_iter().enumerate().map(|(number, function)| {
            let opts = function.by_opt.as_ref().map(|it| Timeline::new("opt", &it.listing));
            let data = data::function(function, opts.as_ref(), sources);
            packed(&format!("function-{number}"), &data)
        });
        let scripts = [packed("index", &data::index(self)), functions.collect(), import_map()];
        TEMPLATE
            .replace("<!-- styles -->", &styles.collect::<String>())
            .replace("<!-- data and modules -->", &scripts.concat())
    }
}

/// Deflated JSON in Base64: a tenth of the size, and nothing in it can be taken for markup.
fn packed(id: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_vec(data).expect("the data has only strings for keys");
    let mut deflater = ZlibEncoder::new(Vec::new(), Compression::default());
    let bytes = deflater.write_all(&json).and_then(|()| deflater.finish());
    let text = BASE64_STANDARD.encode(bytes.expect("a vector takes anything"));
    format!("<script type=\"application/octet-stream\" id=\"{id}\">{text}</script>\n")
}

/// Lets the modules import each other as `#name`, just as they are written, with no bundler.
fn import_map() -> String {
    let imports = MODULES.iter().map(|(name, code)| {
        let url = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(code));
        (format!("#{name}"), url.into())
    });
    let map = serde_json::json!({ "imports": imports.collect::<serde_json::Map<_, _>>() });
    format!("<script type=\"importmap\">{map}</script>")
}

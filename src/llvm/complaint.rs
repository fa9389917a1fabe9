//! The verifier's complaint about a module, with the function and the line that it leaves out.

use inkwell::llvm_sys::core;
use inkwell::module::Module;
use inkwell::values::FunctionValue;

use super::parse::{is_bitcode, shortened};
use crate::Error;
use crate::faults::Source;
use crate::terminal::count;
use crate::text::{Kind, find_unquoted, first, symbol};

/// More than any intrinsic has.
const OVERLOADED_TYPES: usize = 64;

/// `bytes` are what the module was parsed from.
pub fn explain(module: &Module, name: &str, bytes: &[u8], complaint: &[u8]) -> Error {
    let text = if is_bitcode(bytes) { "".into() } else { String::from_utf8_lossy(bytes) };
    let (source, complaint) = (Source::new(&text), String::from_utf8_lossy(complaint));
    let (line, cause) = wrong_intrinsic(module, &complaint, &source).unwrap_or_else(|| {
        let (line, place) = locate(module, &complaint, &source);
        (line, format!("{place}{complaint}"))
    });
    let cause = shortened(cause.as_bytes());
    let as_is = "`--as-is` on `draw`, `view`, `info` or `diff` shows the graph all the same";
    match line {
        Some(line) => Error::new(format!("{name}:{line}: not valid IR: {cause}"))
            .with_remedy(format!("mend that line; {as_is}")),
        None => Error::new(format!("{name} is not valid IR: {cause}"))
            .with_remedy(format!("mend it, or the program that wrote it; {as_is}")),
    }
}

fn name_of(function: FunctionValue) -> String {
    function.get_name().to_string_lossy().into_owned()
}

/// The verifier prints its sentence, and under it the instructions or globals that it is about.
fn locate(module: &Module, complaint: &str, source: &Source) -> (Option<usize>, String) {
    let is_subject = |line: &&str| !line.starts_with(|it: char| it.is_ascii_uppercase());
    // A type is printed with no line end, so an instruction may follow on its line.
    let subjects = complaint.lines().skip(1).take_while(is_subject);
    let subjects = Vec::from_iter(subjects.map(|it| &it[find_unquoted(it, "  ").unwrap_or(0)..]));
    let mut defined = module.get_functions().filter(|it| it.count_basic_blocks() > 0);
    let function = defined.find(|it| !it.verify(false)).map(name_of);
    let instruction = subjects.iter().position(|line| line.starts_with("  "));
    if let (Some(at), Some(function)) = (instruction, &function) {
        // Of a definition and its use, the use is printed last, and is at fault.
        let is_use = complaint.starts_with("Instruction does not dominate");
        let at = subjects.iter().rposition(|it| is_use && it.starts_with("  ")).unwrap_or(at);
        return match source.place_of_instruction(function, &subjects[at..].join("\n")) {
            Some(place) => (Some(place.line), format!("{place}: ")),
            None => (None, format!("in @{function}: ")),
        };
    }
    let global = subjects.first().and_then(|line| first(Kind::Global, line));
    match global.and_then(|it| source.line_of_global(&symbol(it.name()))) {
        Some(line) => (Some(line), String::new()),
        None => (None, function.map(|it| format!("in @{it}: ")).unwrap_or_default()),
    }
}

/// With too few or too many parameters, the verifier blames variable arguments or a type.
fn wrong_intrinsic(
    module: &Module,
    complaint: &str,
    source: &Source,
) -> Option<(Option<usize>, String)> {
    let name = symbol(first(Kind::Global, complaint.lines().nth(1)?)?.name());
    let declared = module.get_function(&name)?;
    let id = Some(declared.get_intrinsic_id()).filter(|&id| id != 0)?;
    let (wanted, given) = (fixed_parameters(module, id)?, declared.count_params() as usize);
    (wanted != given).then_some(())?;
    // SAFETY: the length is that of the string.
    let id_of =
        |name: &str| unsafe { core::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
    let mut prefixes = name.match_indices('.').skip(1).map(|(end, _)| &name[..end]);
    let family = prefixes.find(|&prefix| id_of(prefix) == id).unwrap_or(&name);
    let call = source.first_use_of_global(&name).map(|place| format!("\nit is called {place}"));
    let cause = format!(
        "`{family}` takes {}, but @{name} is declared with {}{}",
        arguments(wanted),
        arguments(given),
        call.unwrap_or_default()
    );
    Some((source.line_of_global(&name), cause))
}

fn arguments(number: usize) -> String {
    let words = ["no arguments", "one argument", "two arguments", "three arguments"];
    words.get(number).map_or_else(|| count(number, "argument"), |&it| it.to_owned())
}

/// None if the intrinsic takes variable arguments.
fn fixed_parameters(module: &Module, id: u32) -> Option<usize> {
    // SAFETY: the module is alive, and the id is LLVM's own. The types of an overload do not change
    // how many parameters it has. There are enough of them, and this vector can be widened,
    // narrowed and divided in all the ways in which a signature derives one type from another.
    unsafe {
        let context = core::LLVMGetModuleContext(module.as_mut_ptr());
        let vector = core::LLVMVectorType(core::LLVMInt64TypeInContext(context), 840);
        let mut types = [vector; OVERLOADED_TYPES];
        let signature = core::LLVMIntrinsicGetType(context, id, types.as_mut_ptr(), types.len());
        let is_fixed = core::LLVMIsFunctionVarArg(signature) == 0;
        is_fixed.then(|| core::LLVMCountParamTypes(signature) as usize)
    }
}

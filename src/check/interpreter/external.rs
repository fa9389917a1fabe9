//! Calls of functions that have no body. They are recorded, never executed, and write no memory.

use super::access::Touch;
use super::machine::Machine;
use super::memory::{Home, State};
use super::promises::{may_touch, range};
use super::record::End;
use super::value::{Datum, Scalar};
use super::{Answer, Going, Stop, undefined};
use crate::ir::{Call, Function, Global, Inst, Type};

/// How much a returned pointer points to, if it must not be null and nothing says more.
const DEFAULT_SIZE: u64 = 256;

/// Functions whose results the C standard fixes, so that an optimiser may rely on them. Those of
/// mathematics may also end in `f` or `l`.
const LIBRARY: &str = "abs labs llabs bcmp memchr memcmp memcpy memmove memset stpcpy strcat strchr \
    strcmp strcpy strcspn strlen strncat strncmp strncpy strnlen strrchr strspn strstr atoi atol \
    strtol isdigit isascii toascii ffs sprintf snprintf acos asin atan atan2 cbrt ceil copysign cos \
    cosh exp exp2 fabs floor fmax fmin fmod ldexp log log10 log2 pow rint round sin sinh sqrt tan \
    tanh trunc";

fn is_in_library(name: &str) -> bool {
    LIBRARY.split(' ').any(|known| matches!(name.strip_prefix(known), Some("" | "f" | "l")))
}

/// A call with its callee, which need not be named in the instruction.
#[derive(Clone, Copy)]
pub struct External<'a> {
    pub call: Call<'a>,
    pub callee: &'static Global,
}

impl External<'_> {
    pub fn attr(self, name: &str) -> Option<&'static str> {
        self.call.site.attrs.get(name).or_else(|| self.callee.attrs().get(name))
    }

    pub fn may_write(self) -> bool {
        may_touch(self.call.site.attrs, Touch::Write)
            && may_touch(self.callee.attrs(), Touch::Write)
    }

    /// `alloc`, `realloc`, `free` or `zeroed`.
    fn is_of_kind(self, kind: &str) -> bool {
        self.attr("allockind").is_some_and(|kinds| kinds.split(['"', ',']).any(|it| it == kind))
    }
}

impl Machine<'_> {
    pub(super) fn call_external(
        &mut self,
        f: &Function,
        inst: &Inst,
        call: Call,
        callee: &'static Global,
        arguments: Vec<Datum>,
    ) -> Going<Option<End>> {
        let external = External { call, callee };
        let mut typed = Vec::new();
        for (index, (datum, &value)) in arguments.into_iter().zip(call.args()).enumerate() {
            let (ty, role) = (f.type_of(value), || format!("argument {} of the call", index + 1));
            typed.push((self.keep_attrs(datum, ty, callee.param_attrs(index), &role)?, ty));
        }

        let count = self.calls.entry(callee.name.clone()).or_default();
        let turn = if external.may_write() { std::mem::replace(count, *count + 1) } else { 0 };
        let answers = self.setup.answers.iter().find(|(name, _)| *name == callee.name);
        let answer = answers.and_then(|(_, answers)| answers.get(turn).or(answers.last()));
        if answer.is_none() && is_in_library(callee.name.text()) {
            self.doubt("what a function of the C library does");
        }
        let shown = self.record_call(external, &typed)?;
        self.lend(external, &typed);

        let label = format!("@{}#{}", callee.name, turn + 1);
        let result = match answer {
            Some(Answer::Throws(ty)) if external.attr("nounwind").is_none() => {
                self.record_outcome(shown, None, false);
                self.thrown.clone_from(ty);
                return self.unwind();
            }
            _ if external.attr("noreturn").is_some() => {
                return self.never_return(format!("@{}", callee.name));
            }
            Some(Answer::Returns(input)) => self.admit(input, inst.ty, &label)?,
            _ => self.default_result(external, &typed, inst.ty, &label)?,
        };
        self.release(external, &typed, &result)?;
        let result =
            self.keep_attrs(result, inst.ty, callee.result_attrs(), &|| "the result".into())?;
        self.record_outcome(shown, Some((&result, inst.ty)), answer.is_none());
        self.returned(result).map(|()| None)
    }

    pub(super) fn never_return<T>(&mut self, callee: String) -> Going<T> {
        if self.frame().permissions.must_return {
            self.doubt("whether `willreturn` is kept");
        }
        Err(Stop::NeverReturns(callee))
    }

    fn lend(&mut self, external: External, arguments: &[(Datum, Type)]) {
        for (index, (datum, _)) in arguments.iter().enumerate() {
            let is_safe = ["readonly", "readnone", "byval"]
                .iter()
                .any(|name| external.call.param_attr(index, name).is_some());
            let object = datum.scalar().object;
            if external.may_write() && !is_safe && self.memory.get(object).is_some() {
                self.memory[object].is_lent = true;
            }
        }
    }

    /// Zero, or else the simplest value that the attributes allow.
    fn default_result(
        &mut self,
        external: External,
        arguments: &[(Datum, Type)],
        ty: Type,
        label: &str,
    ) -> Going<Datum> {
        let call = external.call;
        if let Some(index) =
            (0..arguments.len()).find(|&at| call.param_attr(at, "returned").is_some())
        {
            return Ok(arguments[index].0.clone());
        }
        if let Some(factors) = external.attr("allocsize").filter(|_| ty.is_ptr()) {
            let mut size = 1_u64;
            for index in factors.split(',').filter_map(|index| index.trim().parse::<usize>().ok()) {
                let factor = arguments.get(index).map_or_else(Scalar::default, |it| it.0.scalar());
                let factor = self.settled(factor, "the size of the allocation")?;
                size = size.saturating_mul(factor.try_into().unwrap_or(u64::MAX));
            }
            let is_zeroed =
                external.is_of_kind("zeroed") || external.callee.name.text() == "calloc";
            let origin = self.origin("nothing has been stored there");
            let fill = if is_zeroed { Scalar::default() } else { Scalar::undef(8, origin) };
            let align = call.result_attr("align").and_then(|it| it.parse().ok()).unwrap_or(16);
            return self
                .memory
                .allocate(Home::Local, label.into(), size, align, fill.into())
                .map(Datum::One);
        }
        let size = call.result_attr("dereferenceable").and_then(|size| size.parse().ok());
        if size.is_some() || call.result_attr("nonnull").is_some() && ty.is_ptr() {
            return self.given_object(label, size.unwrap_or(0).max(DEFAULT_SIZE)).map(Datum::One);
        }
        let bounds = call.result_attr("range").and_then(range);
        let least = bounds.filter(|(low, high)| low < high || *high == 0).map_or(0, |(low, _)| low);
        self.filled(ty, &|_| Scalar::exact(least))
    }

    /// What a function does that is declared to free or to move an allocation.
    fn release(
        &mut self,
        external: External,
        arguments: &[(Datum, Type)],
        result: &Datum,
    ) -> Going<()> {
        let name = external.callee.name.text();
        let moves = external.is_of_kind("realloc") || name == "realloc";
        let frees = external.is_of_kind("free") || name == "free";
        let old = arguments.first().map_or_else(Scalar::default, |(datum, _)| datum.scalar());
        let Some(object) = self.memory.get(old.object).filter(|_| moves || frees) else {
            return Ok(());
        };
        let is_on_stack = self.frames.iter().any(|frame| frame.allocas.contains(&old.object));
        if object.state != State::Live || is_on_stack || self.memory.offset(old) != 0 {
            return undefined(format!(
                "it frees what is not a live allocation, in {}",
                object.label
            ));
        }
        let (size, is_local) = (object.size, object.home == Home::Local);
        match self.memory.get(result.scalar().object).map(|new| new.size) {
            Some(room) => self.copy([(result.scalar(), 1), (old, 1)], size.min(room), true)?,
            None if moves => return Ok(()),
            None => {}
        }
        if !is_local {
            self.record.forget(&self.memory[old.object].home);
        }
        self.memory.free(old.object);
        Ok(())
    }
}

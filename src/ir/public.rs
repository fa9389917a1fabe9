//! Instructions as users of the library see them: by opcode and operands, without our own storage.

use super::op::keywords;
use super::{BinaryOp, BlockId, Function, Inst, InstId, Op, Predicate, Type, Value};

keywords!(
    /// What an instruction does. [`Function::branch`] tells the two kinds of `br` apart.
    #[non_exhaustive]
    Opcode {
        Ret "ret", Br "br", Switch "switch", IndirectBr "indirectbr", Invoke "invoke",
        CallBr "callbr", Resume "resume", Unreachable "unreachable", CleanupRet "cleanupret",
        CatchRet "catchret", CatchSwitch "catchswitch",
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FNeg "fneg", FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
        Alloca "alloca", Load "load", Store "store", GetElementPtr "getelementptr",
        Fence "fence", CmpXchg "cmpxchg", AtomicRmw "atomicrmw",
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
        FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp", PtrToInt "ptrtoint",
        PtrToAddr "ptrtoaddr", IntToPtr "inttoptr", BitCast "bitcast", AddrSpaceCast "addrspacecast",
        ICmp "icmp", FCmp "fcmp", Phi "phi", Select "select", Freeze "freeze", Call "call",
        ExtractElement "extractelement", InsertElement "insertelement",
        ShuffleVector "shufflevector", ExtractValue "extractvalue", InsertValue "insertvalue",
        VaArg "va_arg", LandingPad "landingpad", CatchPad "catchpad", CleanupPad "cleanuppad",
    }
);

/// Reading instructions.
impl Function {
    /// What the instruction does.
    pub fn opcode(&self, inst: InstId) -> Opcode {
        Opcode::from_keyword(self[inst].op.keyword()).expect("each keyword has an opcode")
    }

    /// What the instruction tests, if it is an `icmp`.
    pub fn predicate(&self, inst: InstId) -> Option<Predicate> {
        if let Op::ICmp(predicate) = self[inst].op { Some(predicate) } else { None }
    }

    /// In LLVM's order, but without labels: those are the block's [successors](Self::successors).
    pub fn operands(&self, inst: InstId) -> &[Value] {
        &self[inst].operands
    }

    /// The instruction of each use of the value, newest first. Uses of constants are not tracked.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = InstId> {
        self.uses(value).map(|used| used.user)
    }

    /// How many bits the value has, if it is an integer.
    pub fn int_width(&self, value: Value) -> Option<u32> {
        self.type_of(value).int_width()
    }
}

/// Creating instructions. An empty name gives the result a number, and one that is taken a suffix.
///
/// ```
/// use cfglens::{Module, Opcode, Value};
///
/// let module = Module::parse("twice.ll", "define i8 @f(i8 %x) { %y = mul i8 %x, 2  ret i8 %y }")?;
/// let mut f = module.function("f")?;
/// let product = f.insts(f.entry()).find(|&inst| f.opcode(inst) == Opcode::Mul).unwrap();
/// let shift = f.create_binary(product, Opcode::Shl, [Value::Arg(0), Value::int(8, 1)], "twice");
/// f.replace(product, shift.into());
/// assert!(module.print_with([&f]).contains("%twice = shl i8 %x, 1\n  ret i8 %twice"));
/// # Ok::<(), cfglens::Error>(())
/// ```
impl Function {
    /// Arithmetic or logic on two values of one type, in front of `next`.
    ///
    /// # Panics
    /// If the opcode is not that of such an operation.
    pub fn create_binary(
        &mut self,
        next: InstId,
        opcode: Opcode,
        operands: [Value; 2],
        name: &str,
    ) -> InstId {
        let op = BinaryOp::from_keyword(opcode.keyword()).expect("the opcode is not a binary one");
        self.create(next, Inst::new(Op::Binary(op), self.type_of(operands[0]), operands), name)
    }

    /// A comparison of two integers or pointers, in front of `next`.
    pub fn create_icmp(
        &mut self,
        next: InstId,
        predicate: Predicate,
        operands: [Value; 2],
        name: &str,
    ) -> InstId {
        self.create(next, Inst::new(Op::ICmp(predicate), Type::Int(1), operands), name)
    }

    /// A `select` in front of `next`: of a condition, its value for true, and that for false.
    pub fn create_select(&mut self, next: InstId, operands: [Value; 3], name: &str) -> InstId {
        self.create(next, Inst::new(Op::Select, self.type_of(operands[1]), operands), name)
    }

    /// A phi at the top of `block` that is `value` along each edge that enters it now.
    pub fn create_phi(&mut self, block: BlockId, value: Value, name: &str) -> InstId {
        let entries = self.predecessors(block).map(|predecessor| (value, predecessor));
        self.insert_phi(block, Inst::phi(self.type_of(value), entries).named(name))
    }

    fn create(&mut self, next: InstId, inst: Inst, name: &str) -> InstId {
        self.insert_before(next, inst.named(name).located_like(&self[next]))
    }
}

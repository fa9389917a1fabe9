// A minimal pass plugin: it gives each `ret` a block of its own, which simplifycfg then undoes.
//
//   clang++-22 -shared -fPIC $(llvm-config-22 --cxxflags) SplitReturns.cpp -o SplitReturns.so
//   cfglens pipeline ../loop.c --load-pass-plugin SplitReturns.so --passes split-returns,simplifycfg

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {

struct SplitReturnsPass : PassInfoMixin<SplitReturnsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    SmallVector<Instruction *> Returns;
    for (BasicBlock &Block : F) {
      // Nothing may stand between a `musttail` call and its return.
      if (isa<ReturnInst>(Block.getTerminator()) && !Block.getTerminatingMustTailCall())
        Returns.push_back(Block.getTerminator());
    }
    for (Instruction *Return : Returns)
      Return->getParent()->splitBasicBlock(Return, "split.return");
    return Returns.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
  }
};

bool addPassByName(StringRef Name, FunctionPassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (Name != "split-returns")
    return false;
  Passes.addPass(SplitReturnsPass());
  return true;
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SplitReturns", "1",
          [](PassBuilder &Builder) { Builder.registerPipelineParsingCallback(addPassByName); }};
}

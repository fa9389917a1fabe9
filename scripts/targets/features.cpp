// Prints what implies which subtarget features, for each triple given. No tool of LLVM's does.
//
//   KIND NAME FEATURE...      KIND is triple, feature, cpu or tune

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

using namespace llvm;

static void print(const MCSubtargetInfo &Info, StringRef Kind, StringRef Name,
                  const FeatureBitset &Bits) {
  outs() << Kind << ' ' << Name;
  for (const SubtargetFeatureKV &Feature : Info.getAllProcessorFeatures())
    if (Bits.test(Feature.Value))
      outs() << ' ' << Feature.Key;
  outs() << '\n';
}

int main(int Count, char **Arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  for (const char *Name : ArrayRef(Arguments, Count).drop_front()) {
    const Triple Named(Name);
    std::string Error;
    const Target *Found = TargetRegistry::lookupTarget(Named, Error);
    if (!Found) {
      errs() << Error << '\n';
      return 1;
    }
    const std::unique_ptr<MCSubtargetInfo> Info(Found->createMCSubtargetInfo(Named, "", ""));
    print(*Info, "triple", Name, Info->getFeatureBits());
    for (const SubtargetFeatureKV &Feature : Info->getAllProcessorFeatures())
      print(*Info, "feature", Feature.Key, Feature.Implies.getAsBitset());
    for (const SubtargetSubTypeKV &Cpu : Info->getAllProcessorDescriptions()) {
      SmallVector<StringRef> Names{Cpu.Key};
      for (const AArch64::Alias &Alias : AArch64::CpuAliases)
        if (Named.isAArch64() && Alias.Name == Cpu.Key)
          Names.push_back(Alias.AltName);
      for (const StringRef CpuName : Names) {
        print(*Info, "cpu", CpuName, Cpu.Implies.getAsBitset());
        print(*Info, "tune", CpuName, Cpu.TuneImplies.getAsBitset());
      }
    }
  }
}

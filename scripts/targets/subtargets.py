"""The targets that have a table, and which features a triple, processor and flags give."""

import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Features = frozenset[str]


@dataclass(frozen=True)
class Target:
    """Each field is a list of words."""

    # What is measured, with every kind of processor that it accepts.
    triples: str
    # Other names that a triple may start with.
    architectures: str
    # The features that the costs of scalars depend on, and that flags turn on and off.
    options: str
    # Those that come with the triple or processor. A word of a triple counts as one.
    traits: str
    # Vectors are measured only for these, each a processor and its flags, in the first triple.
    vector_units: str
    # The features that tell those apart.
    vector_features: str


ARM_VERSIONS = "v4t v5te v6 v6k v6kz v7 v7a v7r v7s v8a v8r".split()
TARGETS = {
    "x86": Target(
        triples="x86_64-linux-gnu i686-linux-gnu x86_64-apple-macos x86_64-pc-windows-msvc",
        architectures="amd64 x86_64h i386 i486 i586",
        options="soft-float cmov sse sse2 ssse3 sse4.1 sse4.2 avx avx2 avx512f avx512dq avx512vl "
        "avx512fp16 avx10.2 fma fma4 xop f16c popcnt lzcnt bmi gfni cf",
        traits="64bit-mode apple windows use-slm-arith-costs use-glm-div-sqrt-costs",
        vector_units="x86-64 core2 penryn x86-64-v2 sandybridge x86-64-v3 x86-64-v4 "
        "x86-64-v4,-prefer-256-bit",
        vector_features="ssse3 sse4.1 sse4.2 avx avx2 avx512f prefer-256-bit",
    ),
    "aarch64": Target(
        triples="aarch64-linux-gnu arm64-apple-macos",
        architectures="aarch64_be arm64e",
        options="fp-armv8 neon fullfp16 bf16 cssc sve sve2",
        traits="",
        vector_units="generic generic,+sve2",
        vector_features="sve",
    ),
    "arm": Target(
        triples="thumb-none-eabi arm-none-eabi",
        architectures=" ".join(f"arm{version} thumb{version}" for version in ARM_VERSIONS)
        + " thumbv6m thumbv7m thumbv7em thumbv8m.base thumbv8m.main thumbv8.1m.main",
        options="soft-float fpregs vfp2sp fp64 fp16 vfp4d16sp fp-armv8d16sp fullfp16 bf16 "
        "dsp hwdiv",
        traits="thumb-mode thumb2 v5t v6 v6t2 hwdiv-arm neon mve mve.fp",
        vector_units="cortex-m4 cortex-m55 cortex-a53",
        vector_features="neon mve",
    ),
    "riscv": Target(
        triples="riscv64-linux-gnu riscv32-unknown-elf",
        architectures="",
        options="zmmul m f d zfinx zdinx zfhmin zfh zfbfmin zfa zba zbb zbkb zicond xtheadbb v",
        traits="64bit short-forward-branch-ialu",
        vector_units="sifive-u54 sifive-u54,+v",
        vector_features="v",
    ),
    "wasm": Target(
        triples="wasm32-wasip1 wasm64-unknown-unknown",
        architectures="",
        options="simd128 sign-ext nontrapping-fptoint wide-arithmetic",
        traits="wasm64",
        vector_units="generic generic,+simd128",
        vector_features="simd128",
    ),
}


@dataclass(frozen=True)
class Subtarget:
    triple: str
    cpu: str
    flags: tuple[str, ...] = ()

    def module(self, functions: str) -> str:
        """Each function must have the attribute group 0."""
        cpu = f'"target-cpu"="{self.cpu}"' if self.cpu else ""
        flags = f'"target-features"="{",".join(self.flags)}" "min-legal-vector-width"="0"'
        return f'target triple = "{self.triple}"\n{functions}\nattributes #0 = {{ {cpu} {flags} }}'


def build_lister(folder: Path) -> Path:
    query = ["llvm-config-22", "--cxxflags", "--ldflags", "--libs"]
    flags = subprocess.check_output(query, text=True).split()
    source = Path(__file__).with_name("features.cpp")
    subprocess.run(["clang++-22", str(source), *flags, "-o", folder / "features"], check=True)
    return folder / "features"


class Catalog:
    """What each name in a triple or an attribute does to the features that matter."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.scalar_features = target.traits.split() + target.options.split()
        self.features = list(dict.fromkeys(self.scalar_features + target.vector_features.split()))
        triples = target.triples.split() + target.architectures.split()
        with tempfile.TemporaryDirectory() as folder:
            listing = subprocess.check_output([build_lister(Path(folder)), *triples], text=True)
        listed = {(kind, name): rest for kind, name, *rest in map(str.split, listing.splitlines())}

        def implied(names: list[str]) -> Features:
            return frozenset(names).union(*(implied(listed["feature", name]) for name in names))

        closures = {name: implied([name]) for kind, name in listed if kind == "feature"}
        generic = implied(listed["cpu", "generic"] + listed["tune", "generic"])
        effects: dict[str, Features] = {}
        for (kind, name), names in listed.items():
            if kind == "triple":
                words = name.split("-")
                effects[f"triple={words[0]}"] = frozenset(names) - generic
                effects |= {f"triple={w}": frozenset([w]) for w in words if w in self.features}
            elif kind == "feature":
                effects[f"+{name}"] = closures[name]
                effects[f"-{name}"] = frozenset(f for f in closures if name in closures[f])
            else:
                effects[f"{kind}={name}"] = implied(names)
        self.effects = {name: effect & set(self.features) for name, effect in effects.items()}

    def resolve(self, subtarget: Subtarget) -> Features:
        cpu = subtarget.cpu or "generic"
        names = [f"triple={word}" for word in subtarget.triple.split("-")]
        features: Features = frozenset()
        for name in [*names, f"cpu={cpu}", f"tune={cpu}", *subtarget.flags]:
            effect = self.effects.get(name, frozenset())
            features = features - effect if name.startswith("-") else features | effect
        return features

    def processors(self) -> list[Subtarget]:
        cpus = [name.removeprefix("cpu=") for name in self.effects if name.startswith("cpu=")]
        return [Subtarget(triple, cpu) for triple in self.target.triples.split() for cpu in cpus]

    def vector_units(self) -> list[Subtarget]:
        units = (unit.split(",") for unit in self.target.vector_units.split())
        return [Subtarget(self.target.triples.split()[0], cpu, (*flags,)) for cpu, *flags in units]

    def varied(self, bases: list[Subtarget], count: int) -> list[Subtarget]:
        """The bases with flags drawn at random, so that each feature's part can be told."""
        chance, options = random.Random(0), self.target.options.split()
        drawn = []
        for base in chance.choices(bases, k=count):
            chosen = chance.sample(options, k=chance.randint(1, min(4, len(options))))
            flags = (("-" if name in self.resolve(base) else "+") + name for name in chosen)
            drawn.append(Subtarget(base.triple, base.cpu, tuple(flags)))
        return drawn

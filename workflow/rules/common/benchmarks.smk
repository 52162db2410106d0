# Inputs and parameters of the benchmark rules.

BENCHMARKS = SETTINGS["benchmarks"]
PEERS = evaluate.DENOISING_PEERS | evaluate.REGION_PEERS
METHOD_LABELS = {
    name: method.label for name, method in (denoise.METHODS | regions.METHODS | reduce.METHODS | PEERS).items()
}


def one_of(names):
    return "|".join(map(re.escape, names))


def chosen(names, available):
    """The names, where "*" stands for all that are available."""
    return list(available) if "*" in names else list(dict.fromkeys(names))


DENOISERS = chosen(BENCHMARKS["denoisers"], denoise.METHODS) + BENCHMARKS["denoising_peers"]
REGION_METHODS = chosen(BENCHMARKS["region_methods"], regions.METHODS) + BENCHMARKS["region_peers"]


def named_samples(names, setting, modality="st"):
    """The samples that a setting names. It is checked only when a target needs it."""
    names = chosen(names, [name for name, sample in SAMPLES.items() if sample.modality == modality])
    unknown = [name for name in names if name not in SAMPLES]
    if unknown and not SHEET.problems:
        sys.exit(f"regionwise: setting {setting} names the sample {unknown[0]!r}, which is not in the sheet")
    return [name for name in names if name in SAMPLES]


def benchmark_outputs(wildcards):
    return [
        f"results/benchmarks/{sample}/{test}.tsv"
        for test in (*evaluate.TESTS, "regions")
        for sample in named_samples(BENCHMARKS[test], f"benchmarks.{test}")
    ]


def test_pairs(wildcards):
    return SETTINGS["papers"]["mist_fig5"]["pairs"] if wildcards.test == "false_correlation" else []


def denoising_code(script, test, method=None):
    detectors = modules(regions.METHODS, denoise.REGIONS_FOR.get(method))
    return code_hash(script, evaluate.TESTS[test].module, *modules(denoise.METHODS, method), *detectors)


def peer_script(wildcards):
    peer = PEERS[wildcards.method]
    return f"peers/run_{peer.package}.{peer.language}"


def peer_command(wildcards):
    return [
        "Rscript" if PEERS[wildcards.method].language == "R" else "python",
        str(ROOT / "scripts" / peer_script(wildcards)),
    ]


def peer_code(wildcards):
    return code_hash(peer_script(wildcards)) + code_hash("peers/exchange.py")


def peer_environment(wildcards):
    return str(ROOT / f"envs/{PEERS[wildcards.method].package}.yaml")


def peer_solutions(wildcards):
    problems = range(evaluate.FOLDS if wildcards.test == "holdout" else 1)
    return [f"results/work/{wildcards.sample}/{wildcards.test}/{wildcards.method}.{i}.f32" for i in problems]


def label_files(wildcards):
    """Other tools' labels for this sample. A tool may cover only some samples."""
    files = {
        tool: located(name.replace("{sample}", wildcards.sample)) for tool, name in BENCHMARKS["label_files"].items()
    }
    for tool, name in BENCHMARKS["label_files"].items():
        if tool in REGION_METHODS or not any(located(name.replace("{sample}", sample)).exists() for sample in SAMPLES):
            sys.exit(
                f"regionwise: setting benchmarks.label_files.{tool} needs a name of its own and a file for some sample"
            )
    return {tool: path for tool, path in files.items() if path.exists()}

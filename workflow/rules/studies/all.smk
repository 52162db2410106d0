# The rules of the benchmarks and the papers, and what they share.

from regionwise.studies import benchmarks, conversions, manual, msi
from regionwise.studies import plan as paper_plan
from regionwise.studies.benchmarks import plan as benchmark_plan
from regionwise.studies.manual import plan as manual_plan
from regionwise.studies.msi import plan as msi_plan
from regionwise.runner.paths import read_registry

BENCHMARKS, STUDY, PAPERS = benchmark_plan.Benchmarks(PROJECT), msi_plan.MsiStudy(PROJECT), paper_plan.Papers(PROJECT)
REGISTRY = read_registry()
PEERS = BENCHMARKS.settings["denoising_peers"] + BENCHMARKS.settings["region_peers"]
PEER_PACKAGES = expand("results/benchmarks/{method}_packages.txt", method=PEERS)
STUDY_TARGETS = [BENCHMARKS.outputs, PAPERS.outputs, PEER_PACKAGES]
STUDY_ENV = environment("studies")

# The library's files that each kind of rule runs, beside those up to `api`.
SCORING, MIST, MSI = "studies/benchmarks/*.py", "studies/mist/*.py", "studies/msi/*.py"

# The download script reads this one setting from `config`: as a parameter, a new mirror would fetch every file again.
config["data_mirror"] = SETTINGS["data_mirror"] and str(PROJECT.locate(SETTINGS["data_mirror"]))


wildcard_constraints:
    method="[A-Za-z0-9_]+",
    content="[0-9a-f]+",
    test=one_of(benchmarks.TESTS),


include: "download.smk"
include: "denoising_benchmark.smk"
include: "region_benchmark.smk"
include: "controls.smk"
include: "pattern_benchmark.smk"
include: "mist_paper.smk"
include: "simulation.smk"
include: "msi_paper.smk"
include: "paper_figures.smk"
include: "speed.smk"
include: "manual.smk"

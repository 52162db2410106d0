# Speed, as a ratio to a baseline measured in the same job. Use --cores 1, so that no other job disturbs the clock.


rule simulate_large:
    """Slides for the speed and scale benchmarks."""
    output:
        folder=directory("results/simulated/{spots}_{kind}"),
        labels="results/simulated/{spots}_{kind}_labels.tsv",
    log:
        "results/logs/simulate_{spots}_{kind}.log",
    wildcard_constraints:
        spots="[0-9]+",
        kind="spots|deep|bins|cells",
    conda:
        STUDY_ENV
    resources:
        mem_mb=lambda wildcards: 2000 + int(wildcards.spots) // (1000 if wildcards.kind == "bins" else 100),
        runtime=growing(30),
    params:
        code=code("studies/simulate_large.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/simulate_large.py"


rule simulate_large_image:
    output:
        imzml="results/simulated/{columns}x{rows}x{n_ions}.imzML",
        ibd="results/simulated/{columns}x{rows}x{n_ions}.ibd",
        labels="results/simulated/{columns}x{rows}x{n_ions}_labels.tsv",
    log:
        "results/logs/simulate_{columns}x{rows}x{n_ions}.log",
    wildcard_constraints:
        columns="[0-9]+",
        rows="[0-9]+",
        n_ions="[0-9]+",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        code=code("studies/simulate_large_image.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/simulate_large_image.py"


rule time_solver:
    input:
        raw="results/work/{sample}/raw.h5ad",
        prepared="results/work/{sample}/prepared.h5ad",
    output:
        "results/benchmarks/{sample}/solver.tsv",
    log:
        "results/logs/samples/{sample}/time_solver.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000, 6),
        runtime=growing(20),
    params:
        spots=120,
        code=code("studies/time_solver.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/time_solver.py"


rule solver_benchmark:
    input:
        expand("results/benchmarks/{sample}/solver.tsv", sample=SAMPLES),


rule study_benchmark:
    output:
        "results/simulation/speed.tsv",
    log:
        "results/logs/simulation/speed.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        code=code("studies/time_study.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/time_study.py"


rule scale_benchmark:
    """The time and memory that each job of each sample took."""
    input:
        FINISHED,
    output:
        "results/benchmarks/scale.tsv",
    log:
        "results/logs/scale.log",
    conda:
        STUDY_ENV
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        samples=[[name, str(sample.path)] for name, sample in SAMPLES.items()],
        code=code("studies/gather_usage.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/gather_usage.py"


rule time_threads:
    """Regions and denoising on one thread and on two. It takes every core, so that nothing runs beside it."""
    input:
        "results/work/{sample}/prepared.h5ad",
    output:
        "results/benchmarks/{sample}/threads.tsv",
    log:
        "results/logs/samples/{sample}/time_threads.log",
    conda:
        STUDY_ENV
    threads: workflow.cores
    resources:
        mem_mb=growing(2000, 6),
        runtime=growing(30, 0.1),
    params:
        seed=SEED,
        code=code("studies/time_threads.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/time_threads.py"


rule time_page:
    """A report in Chromium, which must be on the PATH."""
    input:
        "results/samples/{sample}/report.html",
    output:
        "results/benchmarks/{sample}/page.tsv",
    log:
        "results/logs/samples/{sample}/time_page.log",
    conda:
        environment("browser")
    threads: workflow.cores
    resources:
        mem_mb=growing(3000),
        runtime=growing(10),
    params:
        code=code("studies/time_page.py", SCORING, MIST, MSI),
    script:
        "../../../scripts/studies/time_page.py"


rule library_benchmark:
    """Each computation that is written here though a library offers it, beside that library."""
    output:
        "results/benchmarks/libraries.tsv",
    log:
        "results/logs/libraries.log",
    conda:
        environment("libraries")
    resources:
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        code=code("studies/time_libraries.py", SCORING, MSI),
    script:
        "../../../scripts/studies/time_libraries.py"

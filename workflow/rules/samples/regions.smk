# The regions, which later stages take from the sidecar.

for name, layout in {"detect_regions": SAMPLE, "joint_regions": JOINT}.items():

    rule:
        name:
            name
        input:
            prepared=layout.prepared,
            qc=each(PROJECT.qc_tables),
            own=each(lambda sample: sample.files_in("regions", "examples") if sample else []),
        output:
            tables=layout.tables("regions", "region_alternatives", "region_search"),
            sidecar=f"{layout.work}regions.h5",
        log:
            f"{layout.logs}/detect_regions.log",
        benchmark:
            f"{layout.logs}/detect_regions.tsv"
        conda:
            each(
                lambda sample: environment(
                    "core" if PROJECT.region_settings(sample)["method"] == "domains" else "scanpy"
                )
            )
        threads: by_size
        resources:
            mem_mb=growing(1500, 4),
            runtime=growing(15, 0.05),
        params:
            settings=each(PROJECT.region_settings),
            own=each(lambda sample: str(sample.sources.get("regions", "")) if sample else ""),
            examples=each(lambda sample: str(sample.sources.get("examples", "")) if sample else ""),
            content=each(lambda sample: sample and fingerprint(sample.files_in("regions", "examples"))),
            code=code("samples/detect_regions.py"),
        script:
            "../../../scripts/samples/detect_regions.py"

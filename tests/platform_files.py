"""One small sample, written as each maker describes its layout."""

import gzip

import h5py
import numpy as np
import pandas as pd
import shapely
from anndata import AnnData
from scipy import sparse

from regionwise.simulate.visium import write_matrix

COUNTS = np.random.default_rng(0).poisson(3, (12, 5))
XY = np.random.default_rng(1).uniform(0, 100, (12, 2)).round(4)
GENES = ["Gfap", "Mbp", "Aph1b/c", "Snap25"]


def xenium(folder, ids=tuple(f"aaaaaaa{letter}-1" for letter in "abcdefghijkl")):
    folder.mkdir(parents=True)
    write_matrix(folder / "cell_feature_matrix.h5", sparse.csr_matrix(COUNTS), ids, [*GENES, "antisense_PROKR2"])
    with h5py.File(folder / "cell_feature_matrix.h5", "r+") as file:
        del file["matrix/features/feature_type"]
        file["matrix/features/feature_type"] = np.array(["Gene Expression"] * 4 + ["Negative Control Probe"], "S")
    cells = pd.DataFrame({"cell_id": [name.encode() for name in ids], "x_centroid": XY[:, 0], "y_centroid": XY[:, 1]})
    cells[::-1].to_parquet(folder / "cells.parquet")
    return folder


def merscope(folder, **saved):
    """As before version 232: an unnamed first column, and ids too long for any number."""
    folder.mkdir(parents=True)
    ids = [str(10**38 + i) for i in range(12)]
    pd.DataFrame(COUNTS, ids, [*GENES, "Blank-7"]).to_csv(folder / "cell_by_gene.csv", **saved)
    cells = pd.DataFrame({"fov": 0, "volume": 500.5, "center_x": XY[:, 0], "center_y": XY[:, 1]}, ids)
    cells[::-1].to_csv(folder / "cell_metadata.csv", **saved)
    return folder


def cosmx(folder, assay="RNA", **saved):
    """As AtoMx exports it. Numbers of cells start again in each field of view."""
    folder.mkdir(parents=True)
    ids = pd.DataFrame({"fov": np.repeat([1, 2], 6), "cell_ID": np.tile(np.arange(1, 7), 2)})
    counts = ids.join(pd.DataFrame(COUNTS, columns=[*GENES, "SystemControl12"]))
    counts.loc[12] = [2, 0, COUNTS.sum(), 0, 0, 0, 0]
    counts.to_csv(folder / "S1_exprMat_file.csv.gz", index=False, **saved)
    cells = ids.assign(CenterX_global_px=XY[:, 0], CenterY_global_px=XY[:, 1], Area=10_000, assay_type=assay)
    cells.insert(0, "cell_id", [f"c_1_{fov}_{cell}" for fov, cell in ids.to_numpy()])
    cells.assign(**{"Area.um2": 144.67}).to_csv(folder / "S1_metadata_file.csv.gz", index=False, **saved)
    return folder


def spatialdata(folder, with_coordinates=True):
    table = AnnData(sparse.csr_matrix(COUNTS), obsm={"spatial": XY} if with_coordinates else {})
    table.var_names, table.obs["element"], table.obs["instance"] = [*GENES, "NegPrb1"], "cells", np.arange(12) + 5
    table.uns["spatialdata_attrs"] = {"region": "cells", "region_key": "element", "instance_key": "instance"}
    table.write_zarr(folder / "tables/table")
    (folder / ".zgroup").write_text('{"zarr_format": 2}')
    (folder / "shapes/cells").mkdir(parents=True)
    outlines = shapely.to_wkb(shapely.buffer(shapely.points(XY), 2))
    pd.DataFrame({"geometry": outlines}, np.arange(12) + 5)[::-1].to_parquet(folder / "shapes/cells/shapes.parquet")
    return folder


def assert_is_the_sample(adata):
    assert list(adata.var_names) == GENES
    np.testing.assert_array_equal(adata.X.toarray(), COUNTS[:, :4])
    np.testing.assert_array_equal(adata.obs["control_counts"], COUNTS[:, 4])
    np.testing.assert_allclose(adata.obsm["spatial"], XY)


def molecules(n=3_000):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 400, (n, 2)), columns=["x", "y"]).assign(MIDCount=rng.integers(1, 4, n))
    table.insert(0, "geneID", rng.choice(["NA", "ENSG2", "ENSG3"], n))
    return table.assign(ExonCount=0)


def write_gem(path, table, bin_size=1, stated="", **saved):
    with gzip.open(path, "wt") as file:
        file.write(f"#FileFormat=GEMv0.2\n#SortedBy=None\n#BinSize={bin_size}\n#OffsetX=0\n#OffsetY=0\n{stated}")
        table.to_csv(file, index=False, **{"sep": "\t"} | saved)
    return path

"""What a reader had to guess or leave out. The report's section on quality control repeats it."""

from anndata import AnnData


def note(adata: AnnData, text: str) -> None:
    adata.uns.setdefault("regionwise", {}).setdefault("read", {}).setdefault("notes", []).append(text)

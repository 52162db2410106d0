import re
import struct

import numpy as np
import pytest
from pyimzml.ImzMLParser import ImzMLParser

import regionwise as rw
from regionwise.io.imzml_writer import write_imzml
from regionwise.io.readers.imzml import NUMBER_TYPES, open_imzml

PIXELS = np.array([[1, 1], [2, 1], [1, 2]])
MZ = np.array([400.02, 400.07, 500.5])
HEIGHTS = np.array([[1, 5, 2], [7, 3, 0], [0, 0, 9]])
BINNED = [[5, 2], [7, 0], [0, 9]]


def write(folder, dtype="<f4", **options):
    write_imzml(folder / "a.imzML", PIXELS, [(MZ, row.astype(dtype)) for row in HEIGHTS], **options)
    return folder / "a.imzML"


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("dtype", sorted({dtype for _, dtype in NUMBER_TYPES.values()}))
def test_every_number_type_gives_the_tallest_peak_per_bin(tmp_path, dtype, compress):
    adata = rw.read(write(tmp_path, dtype, compress=compress), bin_width=0.1)
    np.testing.assert_array_equal(adata.X.toarray(), BINNED)
    assert list(adata.var_names) == ["400.0450", "500.5000"]
    assert list(adata.obs_names) == ["1x1", "2x1", "1x2"]


def test_centroids_called_a_profile_keep_their_peaks(tmp_path):
    np.testing.assert_array_equal(rw.read(write(tmp_path, profile=True)).X.toarray(), HEIGHTS)


@pytest.mark.filterwarnings("ignore")
def test_real_files_equal_pyimzml(data):
    paths = sorted(data.glob("imzml/*/*.imz[mM][lL]"))
    assert len(paths) == 13
    for path in paths:
        file = open_imzml(path)
        if path.parent.name == "minimal":  # pyimzML needs parameter groups
            assert [list(heights) for _, heights in file.spectra()] == [[6, 7, 8, 9, 10], [10, 9, 8, 7, 6]]
            continue
        with ImzMLParser(path) as reference:
            np.testing.assert_array_equal(file.pixels, np.array(reference.coordinates)[:, :2])
            for i, spectrum in enumerate(file.spectra()):
                np.testing.assert_array_equal(spectrum, reference.getspectrum(i))


def edit(suffix, change):
    def damage(path):
        path.with_suffix(suffix).write_bytes(change(path.with_suffix(suffix).read_bytes()))

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.with_suffix(".ibd").unlink(), "a.ibd is missing"),
        (edit(".ibd", lambda data: data[:-1]), "a.ibd is truncated"),
        (edit(".ibd", lambda data: bytes(16) + data[16:]), "a.ibd belongs to another"),
        (edit(".ibd", lambda data: data[:20] + bytes(len(data) - 20)), "a.ibd is damaged"),
        (edit(".imzML", lambda text: text[:-200]), "a.imzML is damaged"),
        (
            edit(".imzML", lambda text: text.replace(b'1000574" name="zlib', b'1002312" name="Numpress')),
            "a.imzML: the compression",
        ),
        (edit(".imzML", lambda text: text.replace(b"MS:1000574", b"MS:1000576")), "a.imzML: .*compression is unknown"),
        (
            edit(".imzML", lambda text: text.replace(b'length" value="3"', b'length" value="2"', 1)),
            "2 m/z values but 3",
        ),
    ],
)
def test_damage_gets_one_line_and_no_numbers(tmp_path, damage, cause):
    path = write(tmp_path, compress=True)
    damage(path)
    with pytest.raises(rw.InputError, match=cause):
        rw.read(path)


@pytest.mark.parametrize("order", "<>")
def test_analyze(tmp_path, order):
    header = bytearray(348)
    struct.pack_into(f"{order}i", header, 0, 348)
    struct.pack_into(f"{order}4h", header, 40, 4, 5, 3, 2)
    struct.pack_into(f"{order}h", header, 70, 4)
    (tmp_path / "a.hdr").write_bytes(header)
    (200.05 + np.arange(5)).astype(f"{order}f4").tofile(tmp_path / "a.t2m")
    np.outer(np.arange(1, 7), [1, 3, 1, 2, 1]).astype(f"{order}i2").tofile(tmp_path / "a.img")
    adata = rw.read(tmp_path / "a.img")
    np.testing.assert_array_equal(adata.X.toarray(), np.outer(np.arange(1, 7), [3, 2]))
    assert list(adata.obs_names) == ["1x1", "2x1", "3x1", "1x2", "2x2", "3x2"]
    struct.pack_into(f"{order}h", header, 48, 2)
    (tmp_path / "a.hdr").write_bytes(header)
    (tmp_path / "a.img").write_bytes(bytes(120))
    with pytest.raises(rw.InputError, match="holds 2 z-slices"):
        rw.read(tmp_path / "a.hdr")
    (tmp_path / "a.img").write_bytes(bytes(10))
    with pytest.raises(rw.InputError, match="truncated"):
        rw.read(tmp_path / "a.hdr")


@pytest.mark.parametrize("binning", [{}, {"bin_width": 0.1}])
def test_steps_of_ion_mobility_are_summed(tmp_path, binning):
    steps = np.tile([400.02, 500.55], 4) * np.repeat([1, 1, 1 + 1e-6, 1 - 1e-6], 2)
    write_imzml(tmp_path / "a.imzML", PIXELS, [(steps, np.arange(8, dtype="f4") + 1)] * 3)
    third = b'<binaryDataArray><cvParam accession="MS:1003006"/></binaryDataArray></binaryDataArrayList>'
    edit(".imzML", lambda text: text.replace(b"</binaryDataArrayList>", third))(tmp_path / "a.imzML")
    assert rw.read(tmp_path / "a.imzML", **binning).X.toarray().tolist() == [[16, 20]] * 3


@pytest.mark.parametrize("compress", [False, True])
def test_a_number_type_under_the_wrong_accession_is_read_by_its_name(tmp_path, compress):
    path = write(tmp_path, compress=compress)
    edit(".imzML", lambda text: text.replace(b"MS:1000521", b"MS:1000523"))(path)
    np.testing.assert_array_equal(rw.read(path).X.toarray(), HEIGHTS)


def test_offsets_that_wrapped_at_2_gib_are_repaired(tmp_path):
    path, shift = write(tmp_path), 2**31 - 60
    stored = path.with_suffix(".ibd").read_bytes()
    with path.with_suffix(".ibd").open("r+b") as file:
        file.seek(shift)  # leaves a hole, which takes no room
        file.write(stored)

    def wrapped(found):
        return f'offset" value="{(int(found[1]) + shift + 2**31) % 2**32 - 2**31}'

    path.write_text(re.sub(r'offset" value="(\d+)', wrapped, path.read_text()))
    assert 'value="-' in path.read_text()
    np.testing.assert_array_equal(rw.read(path).X.toarray(), HEIGHTS)

import gzip
import io
import sys
import zipfile
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import mnist

X, Y = (array[:12] for array in helpers.cargar_mnist())
TABLE = np.column_stack([Y, X])
HEADER = ",".join(["label", *(f"pixel{i}" for i in range(784))]) + "\n"


def csv(table=TABLE, **options):
    return pd.DataFrame(table).to_csv(**{"header": False, "index": False} | options)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def npz(**arrays):
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def with_cell(row, column, value):
    table = TABLE.astype(object)
    table[row, column] = value
    return csv(table)


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_the_first_real_images_load_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    images, labels = helpers.cargar_mnist()
    assert (images.shape, images.dtype, images.max()) == ((8000, 784), np.uint8, 255)
    assert (labels.shape, labels.dtype) == ((8000,), np.int64)
    assert labels[:10].tolist() == [5, 0, 4, 1, 9, 2, 1, 3, 1, 4]


def test_a_copy_of_helpers_without_the_images_says_where_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(mnist, "_INCLUIDAS", tmp_path / "absent.npz")
    with pytest.raises(ValueError, match="ZIP de la unidad 7"):
        helpers.cargar_mnist()


READABLE = {
    "bare.csv": csv(),
    "header.csv": HEADER + csv(),
    "UPPER.CSV": HEADER.upper() + csv(),
    "numbered_header.csv": csv(header=True),
    "excel.csv": "\ufeff" + csv(sep=";", lineterminator="\r\n"),
    "tabs.txt": csv(sep="\t"),
    "quoted.csv": csv(quoting=1),
    "floats.csv": csv(TABLE.astype(float)),
    "empty_rows.csv": "\n" + csv().replace("\n", "\n,,,\n\n"),
    "title.csv": ("Dígitos, versión 2\n\n" + HEADER + csv()).encode("cp1252"),
    "one.zip": zipped({"d/m.CSV": HEADER + csv(), "__MACOSX/d/._m.CSV": "\0", "LEEME.txt": ""}),
    "m.csv.gz": gzip.compress(csv().encode()),
    "keras.npz": npz(x_train=X.reshape(-1, 28, 28), y_train=Y, x_test=X[:2], y_test=Y[:2]),
    "flat.npz": npz(x_train=X.astype("float32"), y_train=Y[:, None]),
    "npz_without_extension": npz(x_train=X, y_train=Y),
}


@pytest.mark.parametrize("name", READABLE)
def test_every_way_of_saving_gives_the_same_data(name, tmp_path):
    images, labels = helpers.cargar_mnist(str(saved(tmp_path, name, READABLE[name])))
    np.testing.assert_array_equal(images, X, strict=True)
    np.testing.assert_array_equal(labels, Y, strict=True)


REFUSED = {
    "empty.csv": ("", "ninguna imagen"),
    "header_only.csv": (HEADER, "ninguna imagen"),
    "prose.csv": ("not a table\n" * 50, "línea 21 tiene 3 valores"),
    "one_line.csv": ("0," * 30_000, "línea 1 es demasiado larga"),
    "no_labels.csv": (csv(X), "línea 1 tiene 784 valores.*Falta una columna"),
    "index.csv": (csv(index=True), "línea 1 tiene 786 valores.*Sobra una columna"),
    "label_last.csv": (csv(np.column_stack([X, Y])), "solo tiene ceros.*muévela"),
    "cut_short.csv": (csv()[:-100], "línea 12 tiene"),
    "gap.csv": (with_cell(3, 9, ""), "línea 4 tiene 784 valores.*vacías"),
    "typo_in_first_row.csv": (with_cell(0, 0, "cinco"), "etiqueta de la línea 1 vale «cinco»"),
    "label.csv": (with_cell(2, 0, 10), "etiqueta de la línea 3 vale «10»"),
    "bright.csv": (with_cell(1, 784, 256), "píxel de la línea 2 vale «256»"),
    "negative.csv": (with_cell(1, 1, -1), "píxel de la línea 2 vale «-1»"),
    "scaled.csv": (csv(np.column_stack([Y, X / 255])), "entero de 0 a 255"),
    "utf16.csv": (csv().encode("utf-16"), "UTF-8"),
    "two.zip": (zipped({"train.csv": csv(), "test.csv": csv()}), "train.csv, test.csv"),
    "book.xlsx": (zipped({"[Content_Types].xml": ""}), "guárdalo como CSV"),
    "cut_short.npz": (READABLE["keras.npz"][:900], "dañado"),
    "cut_short.csv.gz": (READABLE["m.csv.gz"][:900], "dañado"),
    "keys.npz": (npz(images=X, labels=Y), "images.npy.*x_train"),
    "shape.npz": (npz(x_train=X[:, :64], y_train=Y), r"\(12, 64\)"),
    "one_hot.npz": (npz(x_train=X, y_train=np.eye(10)[Y]), "una cifra por imagen"),
    "scaled.npz": (npz(x_train=X / 255, y_train=Y), "x_train.*enteros de 0 a 255"),
    "text_labels.npz": (npz(x_train=X, y_train=Y.astype(str)), "y_train.*enteros de 0 a 9"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_wrong_file_gets_a_message_that_names_it_and_the_cause(name, tmp_path):
    content, cause = REFUSED[name]
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        helpers.cargar_mnist(saved(tmp_path, name, content))


def test_a_wrong_path_is_explained(tmp_path):
    with pytest.raises(ValueError, match="No existe"):
        helpers.cargar_mnist(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="Es una carpeta"):
        helpers.cargar_mnist(tmp_path)


@pytest.mark.parametrize("name", ["big.csv", "big.zip", "big.gz"])
def test_the_size_limit_counts_unpacked_bytes(name, tmp_path, monkeypatch):
    monkeypatch.setattr(mnist, "_MAXIMO_MB", 1)
    text = csv().encode() * 50
    content = {"big.csv": text, "big.zip": zipped({"m.csv": text}), "big.gz": gzip.compress(text)}
    with pytest.raises(ValueError, match="más de 1 MB"):
        helpers.cargar_mnist(saved(tmp_path, name, content[name]))


@pytest.fixture
def load_data(monkeypatch):
    keras = Mock()
    monkeypatch.setitem(sys.modules, "keras", keras)
    return keras.datasets.mnist.load_data


def test_downloading_gives_the_training_images_of_keras(load_data):
    load_data.return_value = (X.reshape(-1, 28, 28), Y.astype("uint8")), (X[:2], Y[:2])
    images, labels = helpers.cargar_mnist(descargar=True)
    np.testing.assert_array_equal(images, X, strict=True)
    np.testing.assert_array_equal(labels, Y, strict=True)


def test_downloading_offline_offers_the_images_of_the_course(load_data):
    load_data.side_effect = Exception("URL fetch failure")
    with pytest.raises(ValueError, match=r"conexión.*cargar_mnist\(\)"):
        helpers.cargar_mnist(descargar=True)


def test_downloading_without_keras_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)
    with pytest.raises(ValueError, match="instalar Keras"):
        helpers.cargar_mnist(descargar=True)


def test_a_path_and_a_download_together_are_refused(load_data):
    with pytest.raises(ValueError, match="no las dos"):
        helpers.cargar_mnist("mnist.csv", descargar=True)
    load_data.assert_not_called()

from book.extensions import reference


def test_package_is_one_section_with_the_definitions_of_its_modules(tmp_path, monkeypatch):
    package = tmp_path / "tables"
    package.mkdir()
    (package / "__init__.py").write_text('"""Tables."""')
    (package / "reader.py").write_text('"""Reader."""\ndef read_table(path): ...\ndef sniff(): ...')
    monkeypatch.setattr(reference, "SOLUTIONS_DIRECTORY", tmp_path)
    *_taught, (name, docstring, definitions) = reference.read_public_api()
    assert (name, docstring) == ("tables", "Tables.")
    assert [definition.signature for definition in definitions] == ["read_table(path)"]

"""What the generators for Go, Java and C# read from the protos."""

from harness import public_protos


def test_every_public_proto_has_the_file_options():
    files = public_protos()
    for file in files:
        options = file.GetOptions()
        assert (options.java_package, options.java_multiple_files) == ("turnstone.v1", True), file.name
        assert (options.csharp_namespace, options.go_package) == ("Turnstone.V1", "turnstone/v1;turnstonev1"), file.name
    # Each of these becomes a file in Java's one package.
    names = [file.GetOptions().java_outer_classname for file in files]
    names += [name for file in files for name in [*file.message_types_by_name, *file.enum_types_by_name]]
    assert all(names)
    assert len({name.lower() for name in names}) == len(names)

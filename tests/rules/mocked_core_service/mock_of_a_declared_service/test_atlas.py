from unittest.mock import MagicMock, patch


from atlas import Atlas


def test_spec_and_patch_of_a_core_service_are_reported():
    fake = MagicMock(spec=Atlas)  # expect: mocked-core-service
    with patch("atlas.Atlas.place"):  # expect: mocked-core-service
        assert fake.place


def test_patch_of_another_class_is_left_alone():
    with patch("smtplib.SMTP") as mail:
        assert mail


def test_patches_a_method_of_the_core(atlas):
    with patch.object(atlas, "place"):  # expect: mocked-core-service
        assert atlas.place

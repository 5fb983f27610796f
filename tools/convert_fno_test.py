import json
import tempfile
import unittest
from pathlib import Path

import convert_fno
import safetensors
import torch
from neuralop.models import FNO


class ConvertTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def to_condop(self, model: torch.nn.Module) -> None:
        model.save_checkpoint(self.folder, "a")
        convert_fno.convert(self.folder / "a_state_dict.pt", self.folder / "m.safetensors")

    def test_round_trip_keeps_the_function(self) -> None:
        torch.manual_seed(0)
        for model, shape in [
            (FNO((5,), 1, 2, 7, 2), (2, 1, 11)),
            (FNO((4, 4), 2, 1, 6, 2, lifting_channel_ratio=0), (1, 2, 8, 8)),
            (FNO((4, 4), 1, 1, 4, 2, domain_padding=[0.25, 1]), (1, 1, 8, 8)),
            (FNO((4, 4), 1, 1, 4, 2, domain_padding=(0.25, 0.5)), (1, 1, 8, 8)),
            (
                FNO(
                    n_modes=(4, 6),
                    in_channels=2,
                    out_channels=1,
                    hidden_channels=5,
                    domain_padding=0.25,
                ),
                (1, 2, 8, 12),
            ),
        ]:
            self.to_condop(model)
            convert_fno.convert(self.folder / "m.safetensors", self.folder / "b_state_dict.pt")
            x = torch.randn(shape)
            self.assertTrue(torch.equal(FNO.from_checkpoint(self.folder, "b")(x), model(x)))

    def test_another_function_is_refused_by_name(self) -> None:
        with self.assertRaisesRegex(ValueError, "stabilizer='tanh'"):
            self.to_condop(FNO((4,), 1, 1, 4, stabilizer="tanh"))
        with self.assertRaisesRegex(ValueError, "default parts"):
            self.to_condop(FNO((4,), 1, 1, 4, non_linearity=torch.nn.functional.relu))
        self.assertFalse((self.folder / "m.safetensors").exists())

    def test_padding_is_what_the_peer_applies(self) -> None:
        for setting, applied in [(0.5, [0.5, 0.5]), ([0, 1], [0, 1]), ((0.5, 0.5), []), (-1, [])]:
            model = FNO((4, 4), 1, 1, 4, 1, domain_padding=setting)
            self.assertEqual(model.domain_padding is not None, bool(applied))
            self.to_condop(model)
            with safetensors.safe_open(self.folder / "m.safetensors", "pt") as file:
                self.assertEqual(json.loads(file.metadata()["architecture"])["padding"], applied)

    def test_what_condop_could_not_load_is_refused(self) -> None:
        for cause, model in [
            ("4 axes", FNO((2, 2, 2, 2), 1, 1, 4, 1)),
            ("padding is .1.5.", FNO((4,), 1, 1, 4, 1, domain_padding=1.5)),
            ("padding is .-0.1", FNO((4, 4), 1, 1, 4, 1, domain_padding=[-0.1, 0.5])),
            ("each of the 2 axes", FNO((4, 4), 1, 1, 4, 1, domain_padding=[0.5])),
            ("modes is .2048.", FNO((2048,), 1, 1, 2, 1)),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                self.to_condop(model)
        self.assertFalse((self.folder / "m.safetensors").exists())


if __name__ == "__main__":
    unittest.main()

import tempfile
import unittest
from pathlib import Path

import convert_fno
import torch
from neuralop.models import FNO


class ConvertTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def to_condop(self, model):
        model.save_checkpoint(self.folder, "a")
        convert_fno.convert(self.folder / "a_state_dict.pt", self.folder / "m.safetensors")

    def test_round_trip_keeps_the_function(self):
        torch.manual_seed(0)
        for model, shape in [
            (FNO((5,), 1, 2, 7, 2), (2, 1, 11)),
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

    def test_another_function_is_refused_by_name(self):
        with self.assertRaisesRegex(ValueError, "stabilizer='tanh'"):
            self.to_condop(FNO((4,), 1, 1, 4, stabilizer="tanh"))
        with self.assertRaisesRegex(ValueError, "default parts"):
            self.to_condop(FNO((4,), 1, 1, 4, non_linearity=torch.nn.functional.relu))
        self.assertFalse((self.folder / "m.safetensors").exists())


if __name__ == "__main__":
    unittest.main()

import copy

import numpy as np
import pytest
from loops import column, frames
from pytest import approx

from gdanim import Recorder, Scene, SceneError

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
nn = torch.nn


class Noise(nn.Module):
    """It draws random numbers and counts its calls, in any mode."""

    calls = 0

    def forward(self, x):
        self.calls += 1
        self.kept = x * 1
        return x + 0 * torch.rand(1, dtype=x.dtype)


def awkward():
    """Batch norm, dropout, a frozen layer, two tied ones, and a part that stays in eval mode."""
    layers = [nn.Linear(3, 6), nn.BatchNorm1d(6), nn.Tanh(), nn.Dropout(0.3), nn.Linear(6, 6), nn.Linear(6, 6)]
    model = nn.Sequential(*layers, nn.Dropout(0.5).eval(), Noise(), nn.Linear(6, 3))
    model[0].requires_grad_(False)
    model[5].weight = model[4].weight
    return model


def train(model, x, y, loss, steps=7, **options):
    optimizer, recorder = torch.optim.SGD(model.parameters(), 0.2), options and Recorder(model, x, y, loss, **options)
    for _ in range(steps):
        optimizer.zero_grad()
        (cost := loss(model(x), y)).backward()
        optimizer.step()
        if recorder:
            recorder.step(loss=cost)
    return recorder


def rows(count=40, dtype=torch.float32):
    torch.manual_seed(0)
    x = torch.randn(count, 3)
    return x.to(dtype), x.argmax(dim=1)


def state_of(model):
    tensors = [*model.state_dict().values(), *(each.grad for each in model.parameters() if each.requires_grad)]
    modes = [(layer.training, getattr(layer, "calls", 0)) for layer in model.modules()]
    return [each.tolist() for each in tensors], modes, torch.get_rng_state().tolist()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_recording_changes_nothing(dtype):
    x, y = rows(dtype=dtype)
    train(plain := awkward().to(dtype), x, y, nn.functional.cross_entropy)
    expected = state_of(plain)
    rows()
    last = frames(train(watched := awkward().to(dtype), x, y, nn.functional.cross_entropy, every=3))[-1]
    assert state_of(watched) == expected
    assert (last["step"], last["cost"]) == (7, nn.functional.cross_entropy(plain.eval()(x), y).item())
    assert last["accuracy"] == approx((plain(x).argmax(dim=1) == y).float().mean().item())


def test_nor_does_a_failure_in_the_middle_of_drawing():
    calls = []

    def loss(outputs, y):
        calls.append(None)
        if len(calls) == 22:
            raise KeyboardInterrupt
        return nn.functional.cross_entropy(outputs, y)

    recorder = train(model := awkward(), *rows(), loss, every=1)
    before = state_of(model)
    with pytest.raises(KeyboardInterrupt):
        frames(recorder)
    assert state_of(model) == before
    assert len(frames(recorder)) == 8


@pytest.mark.parametrize("is_frozen", [False, True])
def test_on_the_plane_a_batch_norm_that_learns_has_the_statistics_of_the_rows(is_frozen):
    x, y = rows()
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4).train(not is_frozen), nn.Linear(4, 3))
    recording = Scene(replay=train(model, x, y, nn.functional.cross_entropy, every=1)).record()
    assert recording.runs[0].costs.argmin() == 7
    at_the_end = recording.landscape(recording.runs).costs(np.zeros((1, 2)))
    assert at_the_end == approx(nn.functional.cross_entropy(model(x), y).item(), rel=1e-4)


def test_a_stack_of_weights_costs_what_each_does_alone():
    def one_by_one(outputs, y):
        return nn.functional.cross_entropy(outputs, y) + 0 * outputs.sum().item()

    (x, y), first = rows(), nn.Sequential(nn.Linear(3, 5), nn.ReLU(), nn.Linear(5, 3))
    recorders = [train(copy.deepcopy(first), x, y, loss, every=1) for loss in (nn.CrossEntropyLoss(), one_by_one)]
    mapped, looped = (Scene(replay=each).record().runs[0].history.chart.costs for each in recorders)
    assert mapped == approx(looped, rel=0.005)


def test_many_rows_as_numpy_arrays():
    (x, y), model = rows(2500), nn.Linear(3, 3)
    recorder = Recorder(model, x.double().numpy(), y.numpy(), nn.CrossEntropyLoss(reduction="sum"))
    train(model, x, y, nn.CrossEntropyLoss())
    recorder.step()
    assert column(frames(recorder), "cost")[-1] == approx(nn.CrossEntropyLoss(reduction="sum")(model(x), y).item())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("wrap", [torch.jit.script, nn.DataParallel, nn.utils.weight_norm])
def test_a_wrapped_module(wrap):
    (x, y), model = rows(), wrap(nn.Linear(3, 3))
    last = frames(train(model, x, y, nn.functional.cross_entropy, every=7))[-1]
    assert last["cost"] == approx(nn.functional.cross_entropy(model(x), y).item())


def test_a_bare_tensor_of_weights():
    x, w = torch.linspace(0, 1, 9), torch.zeros(2, requires_grad=True)
    recorder = Recorder(lambda w, x: w[0] + w[1] * x, x, 2 * x, nn.MSELoss(), start=w)
    w.data += torch.tensor([0.0, 2.0])
    recorder.step(w)
    (run,) = Scene(replay=recorder).record().runs
    assert run.costs[-1] == 0
    assert run.fit.predict(run.path[-1], np.array([[0.3]])) == approx([0.6])


def test_a_model_that_changes_shape_is_refused():
    recorder = Recorder(model := nn.Sequential(nn.Linear(3, 3)), *rows(), nn.CrossEntropyLoss())
    model.append(nn.Linear(3, 3))
    with pytest.raises(SceneError, match="another shape"):
        recorder.step()

"""SGD against Adam, on a small convolutional network. It needs PyTorch and scikit-learn:  python examples/digits.py"""

import torch
from sklearn.datasets import load_digits
from torch import nn

import gdanim

digits = load_digits()
x, y = torch.tensor(digits.images[:, None] / 16, dtype=torch.float32), torch.tensor(digits.target)
x, y, held_out = x[:1400], y[:1400], (x[1400:], y[1400:])
loss, recorders = nn.CrossEntropyLoss(), []

for method, lr in [(torch.optim.SGD, 0.1), (torch.optim.Adam, 0.01)]:
    torch.manual_seed(0)  # both start from the same weights
    model = nn.Sequential(nn.Conv2d(1, 6, 3), nn.ReLU(), nn.Flatten(), nn.Linear(6 * 6 * 6, 10))
    optimizer = method(model.parameters(), lr)
    recorder = gdanim.Recorder(model, x, y, loss, held_out=held_out)
    for _ in range(300):
        batch = torch.randint(len(x), (128,))
        optimizer.zero_grad()
        loss(model(x[batch]), y[batch]).backward()
        optimizer.step()
        recorder.step()
    recorders.append(recorder)

scene = gdanim.Scene(replay=recorders, label=["SGD", "Adam"], title="A small network learns to read digits")
scene.save("output/digits.gif")

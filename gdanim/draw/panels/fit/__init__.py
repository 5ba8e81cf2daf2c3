"""The model on its data: a curve over one feature, a boundary between two, or else predicted against actual."""

from gdanim.draw.panels.fit import boundary, curve, parity
from gdanim.draw.sheet import Cell, Sheet, Update


def panel(sheet: Sheet, cell: Cell) -> Update:
    model = sheet.cast.problem.model
    assert model is not None
    features = len(model.data.x)
    view = curve if features == 1 else boundary if features == 2 and model.data.y.classes else parity
    update: Update = view.panel(sheet, cell, model)
    return update

"""Train a small network to predict the next move, and measure it on games that it has not seen.

pip install ./python torch
python examples/move_predictor.py go.okonomi --batches 2000
"""

import argparse
import time
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

import okonomi

HISTORY = 4
FEATURES: list[okonomi.Feature] = ["liberties", "legal", "policy"]
WIDTH = 32
BATCH = 128


def planes(batch: dict[str, Tensor]) -> Tensor:
    """The stones of the player to move and of the other, the groups with 1 to 3 liberties, and the board itself."""
    own = torch.where(batch["to_play"] == 1, 1, 2).view(-1, 1, 1, 1)
    liberties = batch["liberties"].unsqueeze(1)
    layers = [batch["boards"] == own, batch["boards"] == 3 - own, liberties == 1, liberties == 2, liberties == 3]
    return torch.cat([*layers, torch.ones_like(liberties)], dim=1).float().to(memory_format=torch.channels_last)


def network() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs in [2 * HISTORY + 4, WIDTH, WIDTH, WIDTH]:
        layers += [nn.Conv2d(inputs, WIDTH, 3, padding=1), nn.BatchNorm2d(WIDTH), nn.ReLU()]
    # The pass has a fixed score of 0, after those of the points.
    return nn.Sequential(*layers, nn.Conv2d(WIDTH, 1, 1), nn.Flatten(), nn.ConstantPad1d((0, 1), 0.0))


def scores(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    """A score for each move, and a low one for those that are illegal."""
    return torch.masked_fill(model(planes(batch)), ~batch["legal"], -30.0)


def loader(positions: okonomi.Positions, count: int) -> DataLoader[okonomi.Batch]:
    """The first batches of an epoch, from two worker processes."""
    batches = positions.batches(BATCH, seed=7, history=HISTORY, features=FEATURES, random_symmetry=True)
    return DataLoader(batches[:count], batch_size=None, num_workers=2)  # type: ignore[arg-type]


def train(model: nn.Module, batches: DataLoader[okonomi.Batch]) -> None:
    optimizer = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, max_lr=0.01, total_steps=len(batches))
    waited = 0.0
    start = ready = time.perf_counter()
    for number, batch in enumerate(batches):
        waited += time.perf_counter() - ready
        # The target is the stored policy where a move has one, and else the move itself.
        target = batch["policy"].where(~batch["policy"].isnan(), torch.eye(362)[batch["next_move"].long()])
        loss = nn.functional.cross_entropy(scores(model, batch), nn.functional.normalize(target, p=1))
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
        if number % 200 == 0:
            print(f"batch {number}: loss {loss.item():.2f}", flush=True)
        ready = time.perf_counter()
    print(f"Training took {ready - start:.0f} s, of which {waited / (ready - start):.1%} was spent waiting for data.")


def measure(model: nn.Module, batches: DataLoader[okonomi.Batch]) -> None:
    with torch.no_grad():
        right = torch.cat([scores(model, batch).argmax(dim=1) == batch["next_move"] for batch in batches])
    print(f"It predicts {right.float().mean():.1%} of {len(right)} moves from held-out games.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path, help="a store with 19x19 games")
    parser.add_argument("--batches", type=int, default=2000, help="the most batches to train on (default: 2000)")
    args = parser.parse_args()
    torch.manual_seed(7)
    training, held_out = okonomi.open(args.store).positions(size=19).split(0.1)
    model = network()
    train(model, loader(training, args.batches))
    measure(model.eval(), loader(held_out, 200))


if __name__ == "__main__":
    main()

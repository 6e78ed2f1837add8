"""TorchRL's PPO loss on the Parallel environment, with one masked policy for every ship."""

from typing import Any

import torch
from pettingzoo.utils import BaseParallelWrapper
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper
from torchrl.envs.utils import MarlGroupMapType
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import starfray


class WithoutInfos(BaseParallelWrapper):
    """TorchRL makes a tensor of every info, and `active_agent` is a name."""

    def reset(self, seed: int | None = None, options: Any = None) -> Any:
        observations, infos = self.env.reset(seed, options)
        return observations, {agent: {} for agent in infos}

    def step(self, actions: Any) -> Any:
        *results, infos = self.env.step(actions)
        return *results, {agent: {} for agent in infos}


fleets = {"red": ["bird_of_prey"] * 2, "blue": ["galaxy"] * 2}
game = WithoutInfos(starfray.parallel_env("trek", **fleets, illegal="raise"))
env = PettingZooWrapper(game, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, use_mask=True, seed=0)
SEEN, MASK = ("agents", "observation", "observation"), ("agents", "action_mask")
LOGITS, VALUE = ("agents", "logits"), ("agents", "state_value")
inputs, actions = len(game.ruleset.fields), len(game.ruleset.actions)

policy = ProbabilisticActor(
    TensorDictModule(MLP(inputs, actions, num_cells=[128]), [SEEN], [LOGITS]),
    in_keys={"logits": LOGITS, "mask": MASK},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
critic = TensorDictModule(MLP(inputs, 1, num_cells=[128]), [SEEN], [VALUE])
loss = ClipPPOLoss(policy, critic)
ends = {"done": ("agents", "done"), "terminated": ("agents", "terminated")}
loss.set_keys(reward=env.reward_key, action=env.action_key, value=VALUE, **ends)
optimiser = torch.optim.Adam(loss.parameters(), 3e-4)

battles_fought_on = 0  # past the loss of a ship
for _ in range(10):
    with torch.no_grad():
        battle = env.rollout(10_000, policy)
    terms = loss(battle)
    optimiser.zero_grad()
    (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
    optimiser.step()
    ships = game.battle.to_dict()["ships"].values()
    battles_fought_on += sum(not ship["in_play"] for ship in ships) > 1
assert battles_fought_on > 0
print(f"Policy loss {terms['loss_objective'].item():+.4f}.")
print(f"{battles_fought_on} battles went on past the loss of a ship.")

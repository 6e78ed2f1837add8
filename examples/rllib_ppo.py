"""RLlib's PPO on the AEC environment, with one masked policy for every ship of two fleets."""

import os
from typing import Any

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env

import starfray

battles_fought_on = 0  # past the loss of a ship


class MaskedPolicy(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        inputs = self.observation_space["observation"].shape[0]
        self.trunk = torch.nn.Sequential(torch.nn.Linear(inputs, 128), torch.nn.ReLU())
        self.logits, self.value = torch.nn.Linear(128, self.action_space.n), torch.nn.Linear(128, 1)

    def _forward(self, batch: Any, **options: Any) -> dict[str, torch.Tensor]:
        seen = batch[Columns.OBS]
        logits = self.logits(self.trunk(seen["observation"]))
        return {Columns.ACTION_DIST_INPUTS: logits.masked_fill(seen["action_mask"] == 0, -1e9)}

    def compute_values(self, batch: Any, embeddings: Any = None) -> torch.Tensor:
        return self.value(self.trunk(batch[Columns.OBS]["observation"])).squeeze(-1)


def count_losses(*, env: Any, env_index: int, **details: Any) -> None:
    global battles_fought_on
    ships = env.envs[env_index].unwrapped.env.battle.to_dict()["ships"].values()
    battles_fought_on += sum(not ship["in_play"] for ship in ships) > 1


os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
ray.init(num_cpus=1, include_dashboard=False)
register_env("trek", lambda _: PettingZooEnv(starfray.env("trek", scenario="fleet")))
algorithm = (
    PPOConfig()
    .environment("trek")
    .env_runners(num_env_runners=0, batch_mode="complete_episodes")
    .multi_agent(policies={"captain"}, policy_mapping_fn=lambda *_, **__: "captain")
    .rl_module(rl_module_spec=RLModuleSpec(MaskedPolicy))
    .training(train_batch_size_per_learner=2000, minibatch_size=500, num_epochs=2)
    .callbacks(on_episode_end=count_losses)
    .build_algo()
)
for _ in range(2):
    result = algorithm.train()
algorithm.stop()
ray.shutdown()
assert battles_fought_on > 0
print(f"Policy loss {result['learners']['captain']['policy_loss']:+.4f}.")
print(f"{battles_fought_on} battles went on past the loss of a ship.")

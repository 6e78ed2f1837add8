"""Stock MaskablePPO on the Gymnasium environment."""

import gymnasium
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

env = Monitor(gymnasium.make("starfray:starfray/Trek-v0", opponent="random", illegal="raise"))
model = MaskablePPO("MlpPolicy", env, seed=0).learn(10_000)
mean, _ = evaluate_policy(model, env, n_eval_episodes=200)
print(f"Mean reward against random: {mean:+.2f}")

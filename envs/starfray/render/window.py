"""A desktop window for `render_mode="human"`."""

from __future__ import annotations

import numpy as np
import pygame

from starfray.render.raster import HEIGHT, WIDTH


class Window:
    def __init__(self, title: str, frames_a_second: int) -> None:
        self.title, self.frames_a_second = title, frames_a_second
        self.clock = pygame.time.Clock()

    def show(self, picture: np.ndarray) -> None:
        pygame.display.init()
        screen = pygame.display.get_surface() or pygame.display.set_mode((WIDTH, HEIGHT))
        pygame.display.set_caption(self.title)
        pygame.surfarray.blit_array(screen, picture.swapaxes(0, 1))
        pygame.event.pump()
        pygame.display.flip()
        self.clock.tick(self.frames_a_second)

    def close(self) -> None:
        pygame.display.quit()

from freecell_service.solver import Supervisor


class StopsAfter(Supervisor):
    """Lets a search check in so many times, and then stops it."""

    def __init__(self, check_ins):
        self.left = check_ins

    def check_in(self):
        self.left -= 1
        return self.left < 0

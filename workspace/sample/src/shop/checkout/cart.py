from dataclasses import dataclass, field


@dataclass
class Cart:
    customer: str
    prices: dict[str, int] = field(default_factory=dict)

    def add(self, sku: str, cents: int) -> None:
        self.prices[sku] = self.prices.get(sku, 0) + cents

    def total(self) -> int:
        return sum(self.prices.values())

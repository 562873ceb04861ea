from prometheus_client.parser import text_string_to_metric_families


class Scrape:
    def __init__(self, text):
        self.samples = [
            sample for family in text_string_to_metric_families(text) for sample in family.samples
        ]

    def matching(self, name, **labels):
        named = (sample for sample in self.samples if sample.name == f"puzzlefarm_{name}")
        return [sample for sample in named if labels.items() <= sample.labels.items()]

    def value(self, name, **labels):
        (sample,) = self.matching(name, **labels)
        return sample.value

    def by(self, label, name, **labels):
        return {sample.labels[label]: sample.value for sample in self.matching(name, **labels)}

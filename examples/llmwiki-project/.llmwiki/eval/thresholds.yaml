health_score: 85
citation_coverage_percent: 80
citation_precision_percent: 85
citation_support_mean: 1.5

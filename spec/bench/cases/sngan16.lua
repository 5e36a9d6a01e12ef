return require "spec.bench.sngan_case"(16)

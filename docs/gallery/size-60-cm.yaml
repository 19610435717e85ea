# A disc of 60 cm, left to the defaults
warm_up: 1.5
duration: 0.5
fire:
  sources:
    pool: {shape: {type: disc, radius: 0.3}}

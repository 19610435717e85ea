# A disc of 10 m, of diesel
warm_up: 7
duration: 0.5
fire:
  sources:
    pool: {shape: {type: disc, radius: 5}, fuel: diesel}
render: {background: "#4a6a94"}

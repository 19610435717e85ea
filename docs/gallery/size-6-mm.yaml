# A ball of 6 mm that gives off 50 W of wax
warm_up: 0.3
duration: 0.5
fire:
  sources:
    wick: {shape: {type: sphere, radius: 0.003}, position: [0, 0, 0.02], fuel: wax, power: 0.05}

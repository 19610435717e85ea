/* The constants of air that real fuels burn in. */
#ifndef WK_DATA_REAL_FUELS_H
#define WK_DATA_REAL_FUELS_H

#define WK_AIR_KG_KELVIN 353.0f     /* density times temperature */
#define WK_HEAT_CAPACITY 1.01f      /* kJ/kg/K, of air and burnt gas when cold */
#define WK_CAPACITY_RISE 3.7e-4f    /* of that, for each kelvin */
#define WK_OXYGEN_WEIGHT 1.105f     /* of a molecule, over air's mean */
#define WK_HEAT_PER_OXYGEN 13100.0f /* kJ/kg, for nearly any fuel (Huggett 1980) */
#define WK_HEAT_PER_FLAME 3650.0f   /* kJ/m^3: a `flame` of 1 burns the oxygen of cold air once in a second */
#define WK_SOOT_EXTINCTION 8.7      /* m^2/g (Mulholland and Croarkin 2000) */

#define WK_LARGEST_LAMINAR 0.06 /* metres of a fire's characteristic diameter */

/* The heat that swells any gas by a cubic metre, in kJ. */
#define WK_HEAT_PER_SWELLING (WK_AIR_KG_KELVIN * WK_HEAT_CAPACITY)

#endif

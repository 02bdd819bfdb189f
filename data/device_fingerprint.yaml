# Real OpenCL devices. Every entry names its sources, and a value that no source gives is left out.
# docs/measuring.md describes the fields. `clawkit fingerprint` prints an entry to add.
#
# basis: clpeak            the best figure over all vector widths in that clpeak log
#        opencl-benchmark  the FP32 and coalesced-read lines of that OpenCL-Benchmark run
#        clawkit           measured by `clawkit fingerprint`
#        datasheet         theoretical figures, as tabulated in the source; a measurement is usually lower.
#                          Such an entry's driver and compute units come from limits_source, if any.
# pci_ids: every ID that pci_source lists under the model's name, or the one in reported_name.
format: clawkit.catalogue
version: 1
devices:
- name: AMD Instinct MI355X
  vendor: AMD
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 4903.01
  gflop_per_s: 138172.0
  reported_name: AMD Instinct MI355X
  driver: 3662.0 (HSA1.1,LC) (Linux)
  compute_units: 256
  pci_ids:
  - 1002:75a3
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI300X VF
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 3777.15
  gflop_per_s: 131042.73
  reported_name: gfx942:sramecc+:xnack-
  platform: AMD Accelerated Parallel Processing
  driver: 3581.0 (HSA1.1,LC)
  pci_ids:
  - 1002:74b5
  source: https://github.com/krrishnarraj/clpeak/blob/7e9e2007b0d7/results/AMD/INSTINCT_MI300X_VF.xml
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI300X
  vendor: AMD
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 3756.64
  gflop_per_s: 130000.0
  reported_name: AMD Instinct MI300X
  driver: 3635.0 (HSA1.1,LC) (Linux)
  compute_units: 304
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/16a5626c0fcc/README.md
- name: AMD Radeon RX 7900 XTX
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 960.0
  gflop_per_s: 61440.0
  reported_name: gfx1100
  platform: AMD Accelerated Parallel Processing
  driver: 3649.0 (HSA1.1,LC)
  compute_units: 48
  max_work_group_size: 256
  cache_line_bytes: 64
  local_mem_banks: 32
  pci_ids:
  - 1002:744c
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/ROCm/ROCm/issues/5675
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon PRO W7900
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 864.0
  gflop_per_s: 61300.0
  pci_ids:
  - 1002:7448
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 7900 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 800.0
  gflop_per_s: 51610.0
  pci_ids:
  - 1002:744c
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 9070 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 640.0
  gflop_per_s: 48660.0
  pci_ids:
  - 1002:7550
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon AI PRO R9700
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 640.0
  gflop_per_s: 47840.0
  pci_ids:
  - 1002:7551
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon PRO W7800
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 576.0
  gflop_per_s: 45200.0
  pci_ids:
  - 1002:745e
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 7900 GRE
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 576.0
  gflop_per_s: 42030.0
  pci_ids:
  - 1002:744c
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI250X (1 GCD)
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 1300.87
  gflop_per_s: 39938.1
  reported_name: gfx90a:sramecc+:xnack-
  platform: AMD Accelerated Parallel Processing
  driver: 3452.0 (HSA1.1,LC) (Linux x64)
  compute_units: 110
  pci_ids:
  - 1002:7408
  - 1002:740c
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/AMD_Accelerated_Parallel_Processing/AMD_MI250X.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 7800 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 624.0
  gflop_per_s: 37320.0
  pci_ids:
  - 1002:747e
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 9070
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 640.0
  gflop_per_s: 36130.0
  pci_ids:
  - 1002:7550
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 7700 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 432.0
  gflop_per_s: 30770.0
  pci_ids:
  - 1002:747e
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon 8060S (Max+ 395)
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 256.0
  gflop_per_s: 29700.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon PRO W7700
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 576.0
  gflop_per_s: 28300.0
  pci_ids:
  - 1002:7470
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6950 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 576.0
  gflop_per_s: 27850.0
  pci_ids:
  - 1002:73a5
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6900 XT
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 500.41
  gflop_per_s: 25405.74
  reported_name: gfx1030
  platform: AMD Accelerated Parallel Processing
  driver: 3516.0 (PAL,LC) (Win64)
  compute_units: 40
  pci_ids:
  - 1002:73af
  - 1002:73bf
  source: https://github.com/krrishnarraj/clpeak/issues/101
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 9060 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 320.0
  gflop_per_s: 22770.0
  pci_ids:
  - 1002:7590
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI100
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 987.27
  gflop_per_s: 22284.31
  reported_name: gfx908:sramecc+:xnack-
  platform: AMD Accelerated Parallel Processing
  driver: 3406.0 (HSA1.1,LC) (Linux x64)
  compute_units: 120
  pci_ids:
  - 1002:738c
  - 1002:738e
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/AMD_Accelerated_Parallel_Processing/AMD_MI100.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 7600
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 288.0
  gflop_per_s: 21750.0
  pci_ids:
  - 1002:7480
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6800 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 20740.0
  pci_ids:
  - 1002:73bf
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI210
  vendor: AMD
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 993.82
  gflop_per_s: 20007.0
  reported_name: AMD Instinct MI210
  driver: 3625.0 (HSA1.1,LC) (Linux)
  compute_units: 104
  pci_ids:
  - 1002:740f
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/326d3a0347ac/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon PRO W7600
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 288.0
  gflop_per_s: 20000.0
  pci_ids:
  - 1002:7480
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6800
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 19010.0
  pci_ids:
  - 1002:73bf
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon PRO W6800
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 17830.0
  pci_ids:
  - 1002:73a3
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Instinct MI60
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 1024.0
  gflop_per_s: 14750.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon VII
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 840.63
  gflop_per_s: 13705.64
  reported_name: gfx906
  platform: AMD Accelerated Parallel Processing
  driver: 3516.0 (PAL,HSAIL) (Win64)
  compute_units: 60
  max_work_group_size: 256
  cache_line_bytes: 64
  local_mem_banks: 32
  pci_ids:
  - 1002:66af
  source: https://github.com/krrishnarraj/clpeak/issues/103
  limits_source: https://github.com/kulvait/KCT_doc/blob/721d812c193d/posts/cvp-paper-2021-1-the-platforms.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6700 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 384.0
  gflop_per_s: 13210.0
  reported_name: gfx1031
  platform: AMD Accelerated Parallel Processing
  driver: 3180.7 (PAL,LC)
  compute_units: 20
  pci_ids:
  - 1002:73df
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/todxx/teamredminer/issues/312
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX Vega 64
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 385.51
  gflop_per_s: 13089.21
  reported_name: gfx900
  platform: AMD Accelerated Parallel Processing
  driver: 3354.13 (PAL,HSAIL) (Win64)
  compute_units: 64
  source: https://github.com/ROCm/ROCm/issues/1634
- name: AMD Instinct MI50
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 766.24
  gflop_per_s: 12886.15
  reported_name: gfx906
  platform: AMD Accelerated Parallel Processing
  driver: 3204.0 (HSA1.1,LC) (Linux x64)
  compute_units: 60
  pci_ids:
  - 1002:66a1
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/AMD_Accelerated_Parallel_Processing/Radeon-MI50-PCIeGen3.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon Pro VII
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 783.04
  gflop_per_s: 12727.97
  reported_name: gfx906
  platform: AMD Accelerated Parallel Processing
  driver: 3204.0 (HSA1.1,LC) (Linux x64)
  compute_units: 60
  pci_ids:
  - 1002:66a1
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/AMD_Accelerated_Parallel_Processing/Radeon-VII-Pro.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6750 GRE 12GB
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 384.0
  gflop_per_s: 12490.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon PRO W7500
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 172.0
  gflop_per_s: 12200.0
  pci_ids:
  - 1002:7489
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6800M
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 384.0
  gflop_per_s: 11780.0
  pci_ids:
  - 1002:73df
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX Vega 56
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 344.5
  gflop_per_s: 10733.66
  reported_name: gfx900
  platform: AMD Accelerated Parallel Processing
  driver: 3354.13 (PAL,HSAIL) (Win64)
  compute_units: 56
  pci_ids:
  - 1002:687f
  source: https://github.com/ROCm/ROCm/issues/1634
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6700M
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 320.0
  gflop_per_s: 10600.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon RX 5700 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 9750.0
  pci_ids:
  - 1002:731f
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 6600
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 8930.0
  pci_ids:
  - 1002:73ff
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 Fury X
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 8600.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon 780M (Z1 Extreme)
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 102.0
  gflop_per_s: 8290.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon RX 5700
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 7720.0
  pci_ids:
  - 1002:731f
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 Nano
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 453.39
  gflop_per_s: 7590.98
  reported_name: Fiji
  platform: AMD Accelerated Parallel Processing
  driver: 1912.5 (VM) (Linux x64)
  compute_units: 64
  source: https://github.com/krrishnarraj/clpeak/blob/1f903478e212/results/AMD_Accelerated_Parallel_Processing/R9_Nano.log
- name: AMD Radeon RX 5600 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 288.0
  gflop_per_s: 6730.0
  pci_ids:
  - 1002:731f
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 580 4GB
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 256.0
  gflop_per_s: 6500.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon R9 390X
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 384.0
  gflop_per_s: 5910.0
  pci_ids:
  - 1002:67b0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 480 8GB
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 256.0
  gflop_per_s: 5830.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon RX 6500 XT
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 144.0
  gflop_per_s: 5770.0
  pci_ids:
  - 1002:743f
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 290X
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 270.56
  gflop_per_s: 5690.91
  reported_name: Hawaii
  platform: AMD Accelerated Parallel Processing
  driver: 1411.4 (VM) (Linux x64)
  compute_units: 44
  pci_ids:
  - 1002:67b0
  source: https://github.com/krrishnarraj/clpeak/blob/9a39c0c2c950/results/AMD_Accelerated_Parallel_Processing/R9_290x.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 590
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 256.0
  gflop_per_s: 5530.0
  pci_ids:
  - 1002:67df
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 570
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 193.05
  gflop_per_s: 5133.96
  reported_name: Ellesmere (RX 570)
  platform: AMD Accelerated Parallel Processing
  driver: 2639.3 (Linux x64)
  compute_units: 32
  pci_ids:
  - 1002:67df
  source: https://github.com/krrishnarraj/clpeak/blob/2d620cc0ee99/results/AMD_Accelerated_Parallel_Processing/RX_570.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 390
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 335.5
  gflop_per_s: 5079.23
  reported_name: Hawaii (R9 390)
  platform: AMD Accelerated Parallel Processing
  driver: 1800.5 (VM) (Linux x64)
  compute_units: 40
  pci_ids:
  - 1002:67b1
  source: https://github.com/krrishnarraj/clpeak/blob/e0869ab134d3/results/AMD_Accelerated_Parallel_Processing/R9_390.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon RX 5500 XT
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 190.36
  gflop_per_s: 5046.67
  reported_name: gfx1012:xnack- (RX 5500XT)
  platform: AMD Accelerated Parallel Processing
  driver: 3361.0 (HSA1.1,LC) (Linux x64)
  compute_units: 11
  source: https://github.com/krrishnarraj/clpeak/blob/86d7ae61f90f/results/AMD_Accelerated_Parallel_Processing/RX_5500XT.log
- name: AMD Radeon RX 580 2048SP 8GB
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 4940.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon R9 290
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 320.0
  gflop_per_s: 4850.0
  pci_ids:
  - 1002:67b1
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 380X
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 168.71
  gflop_per_s: 4178.26
  reported_name: Tonga
  platform: AMD Accelerated Parallel Processing
  driver: 1912.5 (VM) (Linux x64)
  compute_units: 32
  pci_ids:
  - 1002:6938
  source: https://github.com/krrishnarraj/clpeak/blob/e3a44e4848ad/results/AMD_Accelerated_Parallel_Processing/R9_380X.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Hawaii W8100
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 276.61
  gflop_per_s: 4149.75
  reported_name: Hawaii
  platform: AMD Accelerated Parallel Processing
  driver: 1598.5 (VM) (Linux x64)
  compute_units: 40
  source: https://github.com/krrishnarraj/clpeak/blob/39b0e5ecd42d/results/AMD_Accelerated_Parallel_Processing/AMD_Hawaii_W8100.log
- name: AMD Radeon Pro WX 5100
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 160.0
  gflop_per_s: 3890.0
  pci_ids:
  - 1002:67c7
  - 1002:67d7
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Tahiti
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 247.07
  gflop_per_s: 3817.28
  reported_name: Tahiti
  platform: AMD Accelerated Parallel Processing
  driver: 1445.5 (VM) (Linux x64)
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/AMD_Accelerated_Parallel_Processing/Tahiti.log
- name: AMD Radeon HD 7970
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 264.0
  gflop_per_s: 3790.0
  pci_ids:
  - 1002:6798
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R9 285
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 176.0
  gflop_per_s: 3290.0
  pci_ids:
  - 1002:6939
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Hawaii W9100
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 174.8
  gflop_per_s: 3241.06
  reported_name: AMD HAWAII (DRM 2.43.0, LLVM 3.7.0)
  platform: Clover
  driver: 11.0.4 (Linux x64)
  compute_units: 44
  source: https://github.com/krrishnarraj/clpeak/blob/4f795f5e4e61/results/Mesa/AMD_HAWAII_W9100.log
- name: AMD Radeon HD 5870
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 154.0
  gflop_per_s: 2720.0
  pci_ids:
  - 1002:6898
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon HD 6970
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 176.0
  gflop_per_s: 2700.0
  pci_ids:
  - 1002:6718
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon 760M
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 34.44
  gflop_per_s: 2656.57
  reported_name: gfx1103
  platform: AMD Accelerated Parallel Processing
  driver: 3625.0 (HSA1.1,LC) (Linux x64)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/issues/127
- name: AMD Cayman
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 154.77
  gflop_per_s: 2601.47
  reported_name: Cayman
  platform: AMD Accelerated Parallel Processing
  driver: 1348.4 (Linux x64)
  compute_units: 24
  source: https://github.com/krrishnarraj/clpeak/blob/ed4bc652cdb9/results/AMD_Accelerated_Parallel_Processing/Cayman.log
- name: AMD FirePro D700
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 195.73
  gflop_per_s: 2593.97
  reported_name: AMD Radeon HD - FirePro D700 Compute Engine
  platform: Apple
  driver: 1.2 (Mar 16 2017 18:19:56) (Macintosh)
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/923f94e0c4de/results/Apple/Mac_Pro_Late_2013_.log
- name: AMD Radeon HD 7870
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 154.0
  gflop_per_s: 2560.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Cypress
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 127.53
  gflop_per_s: 2139.41
  reported_name: Cypress
  platform: AMD Accelerated Parallel Processing
  driver: 1348.4 (Linux x64)
  compute_units: 20
  source: https://github.com/krrishnarraj/clpeak/blob/ed4bc652cdb9/results/AMD_Accelerated_Parallel_Processing/Cypress.log
- name: AMD Radeon HD 6870
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 134.0
  gflop_per_s: 2020.0
  pci_ids:
  - 1002:6738
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon R7 260X
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 81.41
  gflop_per_s: 1963.97
  reported_name: Bonaire
  platform: AMD Accelerated Parallel Processing
  driver: 1800.5 (VM) (Linux x64)
  compute_units: 14
  pci_ids:
  - 1002:6658
  source: https://github.com/krrishnarraj/clpeak/blob/83212fe8b469/results/AMD_Accelerated_Parallel_Processing/R7_260X.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon HD 7790 2GB
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 102.0
  gflop_per_s: 1880.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: AMD Radeon HD 7850
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 154.0
  gflop_per_s: 1840.0
  pci_ids:
  - 1002:6819
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Radeon HD 5770
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 77.0
  gflop_per_s: 1360.0
  pci_ids:
  - 1002:68b8
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD FirePro V5800
  vendor: AMD
  kind: gpu
  basis: datasheet
  gb_per_s: 64.0
  gflop_per_s: 1100.0
  pci_ids:
  - 1002:68a9
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: AMD Cape Verde
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 63.32
  gflop_per_s: 835.89
  reported_name: Capeverde
  platform: AMD Accelerated Parallel Processing
  driver: 1214.3 (VM) (Linux x86)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/Capeverde.log
- name: AMD Spectre (A10-7850K graphics)
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 28.08
  gflop_per_s: 733.13
  reported_name: Spectre
  platform: AMD Accelerated Parallel Processing
  driver: 1573.4 (VM) (Linux x64)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/b55b030b4b9a/results/AMD_Accelerated_Parallel_Processing/AMD_A10-7850K_APU.log
- name: AMD Raphael (Ryzen 7950X graphics)
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 59.4
  gflop_per_s: 563.63
  reported_name: gfx1036
  platform: AMD Accelerated Parallel Processing
  driver: 3516.0 (PAL,LC) (Win64)
  compute_units: 1
  source: https://github.com/krrishnarraj/clpeak/issues/107
- name: AMD Radeon Vega 3
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 43.72
  gflop_per_s: 425.39
  reported_name: AMD Radeon Vega 3 Graphics (radeonsi, raven2, LLVM 18.1.8, DRM 3.59, 6.11.10-aosc-main)
  platform: rusticl
  driver: 24.3.2 (Linux x64)
  compute_units: 3
  source: https://github.com/AOSC-Dev/aosc-os-abbs/pull/9060
- name: AMD Kalindi (A6-1450 graphics)
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 6.71
  gflop_per_s: 101.26
  reported_name: Kalindi
  platform: AMD Accelerated Parallel Processing
  driver: 1214.3 (VM) (Linux x64)
  compute_units: 2
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/AMD_A6-1450_APU.log
- name: AMD Oland W4170M
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 54.07
  gflop_per_s: 86.08
  reported_name: AMD OLAND (DRM 2.50.0, 5.9.12-200.fc33.x86_64, LLVM 11.0.0)
  platform: Clover
  driver: 20.2.3 (Linux x64)
  compute_units: 6
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Mesa/AMD_Oland_W4170M.log
- name: AMD Loveland (E-350 graphics)
  vendor: AMD
  kind: gpu
  basis: clpeak
  gb_per_s: 7.16
  gflop_per_s: 63.09
  reported_name: Loveland
  platform: AMD Accelerated Parallel Processing
  driver: 1113.2 (Linux x86)
  compute_units: 2
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/AMD_E-350.log
- name: AMD EPYC 9654
  vendor: AMD
  kind: cpu
  basis: opencl-benchmark
  gb_per_s: 275.74
  gflop_per_s: 5153.0
  reported_name: AMD EPYC 9654 96-Core Processor
  driver: 2025.19.3.0.17_230222 (Linux)
  compute_units: 176
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
- name: AMD EPYC 9554
  vendor: AMD
  kind: cpu
  basis: opencl-benchmark
  gb_per_s: 391.09
  gflop_per_s: 3842.0
  reported_name: AMD EPYC 9554 64-Core Processor
  driver: 2024.18.10.0.08_160000 (Linux)
  compute_units: 128
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/16a5626c0fcc/README.md
- name: AMD Ryzen Threadripper 3970X
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 70.19
  gflop_per_s: 1291.47
  reported_name: pthread-AMD Ryzen Threadripper 3970X 32-Core Processor
  platform: Portable Computing Language
  driver: 1.4 (Linux x64)
  compute_units: 64
  source: https://github.com/krrishnarraj/clpeak/blob/57fae44a2c57/results/Portable_Computing_Language/AMD_Ryzen_Threadripper_3970X.log
- name: AMD Ryzen Threadripper PRO 3955WX
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 33.23
  gflop_per_s: 1203.63
  reported_name: cpu-haswell-AMD Ryzen Threadripper PRO 3955WX 16-Cores
  platform: Portable Computing Language
  driver: '7.1'
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/a3b9b79778ae/results/AMD/Ryzen_Threadripper_PRO_3955WX_16_Cores.xml
- name: AMD Ryzen 7 3700X
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 35.38
  gflop_per_s: 829.55
  reported_name: AMD Ryzen 7 3700X 8-Core Processor
  platform: Intel(R) OpenCL
  driver: 1.2.0.117 (Linux x64)
  compute_units: 16
  source: https://github.com/krrishnarraj/clpeak/blob/5faf9d7ca36f/results/Intel%28R%29_OpenCL/AMD_Ryzen_7_3700X.log
- name: AMD EPYC 7763
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 33.49
  gflop_per_s: 636.12
  reported_name: pthread-AMD EPYC 7763 64-Core Processor
  platform: Portable Computing Language
  driver: 3.0-rc2 (Linux x64)
  compute_units: 128
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/AMD_EPYC_7663.log
- name: AMD EPYC 7A53
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 33.88
  gflop_per_s: 589.43
  reported_name: pthread-AMD EPYC 7A53 64-Core Processor
  platform: Portable Computing Language
  driver: 1.8 (Linux x64)
  compute_units: 128
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/AMD_EPYC_7A53.log
- name: AMD EPYC 7662
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 32.47
  gflop_per_s: 526.52
  reported_name: pthread-AMD EPYC 7662 64-Core Processor
  platform: Portable Computing Language
  driver: 1.8 (Linux x64)
  compute_units: 128
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/AMD_EPYC_7662.log
- name: AMD Ryzen 5 1600
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 28.7
  gflop_per_s: 318.98
  reported_name: AMD Ryzen 5 1600 Six-Core Processor
  platform: Intel(R) OpenCL
  driver: 1.2.0.117 (Linux x64)
  compute_units: 12
  source: https://github.com/krrishnarraj/clpeak/blob/415fd5e2f323/results/Intel%28R%29_OpenCL/AMD_Ryzen_5_1600.log
- name: AMD FX-8350
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 19.84
  gflop_per_s: 95.1
  reported_name: AMD FX(tm)-8350 Eight-Core Processor
  driver: 1445.5 (sse2,avx,fma4) (Linux x64)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/AMD_Accelerated_Parallel_Processing/AMD_FX_8350.log
- name: AMD A10-7850K
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 14.76
  gflop_per_s: 62.71
  reported_name: AMD A10-7850K APU with Radeon(TM) R7 Graphics
  platform: Intel(R) OpenCL
  driver: 1.2.0.117 (Linux x64)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/41660aad05c6/results/Intel%28R%29_OpenCL/AMD_A10-7850K_APU.log
- name: AMD Phenom II X6 1055T
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 11.94
  gflop_per_s: 30.78
  reported_name: AMD Phenom(tm) II X6 1055T Processor
  platform: AMD Accelerated Parallel Processing
  driver: 1348.4 (sse2) (Linux x64)
  source: https://github.com/krrishnarraj/clpeak/blob/63b909c5b50c/results/AMD_Accelerated_Parallel_Processing/AMD_Phenom%28tm%29_II_X6_1055T_Processor.log
- name: AMD A6-1450
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 3.54
  gflop_per_s: 9.21
  reported_name: AMD A6-1450 APU with Radeon(TM) HD Graphics
  platform: AMD Accelerated Parallel Processing
  driver: 1214.3 (sse2,avx) (Linux x64)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/AMD_A6-1450_APU.log
- name: AMD E-350
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 2.41
  gflop_per_s: 5.04
  reported_name: AMD E-350 Processor
  platform: AMD Accelerated Parallel Processing
  driver: 1113.2 (sse2) (Linux x86)
  compute_units: 2
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/AMD_E-350.log
- name: AMD Athlon 64 X2 4400+
  vendor: AMD
  kind: cpu
  basis: clpeak
  gb_per_s: 3.8
  gflop_per_s: 3.36
  reported_name: AMD Athlon(tm) 64 X2 Dual Core Processor 4400+
  platform: AMD Accelerated Parallel Processing
  driver: 1214.3 (sse2) (Linux x86)
  compute_units: 2
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/AMD_Accelerated_Parallel_Processing/AMD_Athlon_4400.log
- name: Apple M2 Ultra
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 800.0
  gflop_per_s: 19460.0
  compute_units: 76
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M1 Ultra
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 800.0
  gflop_per_s: 16380.0
  compute_units: 64
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M3 Ultra
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 819.0
  gflop_per_s: 15360.0
  compute_units: 60
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M2 Max
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 400.0
  gflop_per_s: 9730.0
  compute_units: 38
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M3 Max
  vendor: Apple
  kind: gpu
  basis: clpeak
  gb_per_s: 385.89
  gflop_per_s: 7008.85
  reported_name: Apple M3 Max
  platform: Apple
  driver: 1.2 1.0 (Macintosh)
  compute_units: 40
  source: https://gist.github.com/jasondavies/d45e3fafd5440a22705a2318d570e9de
- name: Apple M1 Max
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 400.0
  gflop_per_s: 6140.0
  compute_units: 24
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M1 Pro
  vendor: Apple
  kind: gpu
  basis: clpeak
  gb_per_s: 182.0
  gflop_per_s: 5220.91
  reported_name: Apple M1 Pro
  platform: Apple
  driver: 1.2 1.0
  compute_units: 16
  source: https://github.com/krrishnarraj/clpeak/blob/a3b9b79778ae/results/Apple/M1_Pro.xml
- name: Apple M2 Pro
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 200.0
  gflop_per_s: 4860.0
  compute_units: 19
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M5
  vendor: Apple
  kind: gpu
  basis: datasheet
  gb_per_s: 153.0
  gflop_per_s: 2560.0
  compute_units: 10
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Apple M1
  vendor: Apple
  kind: gpu
  basis: clpeak
  gb_per_s: 60.68
  gflop_per_s: 1268.7
  reported_name: Apple M1
  platform: Apple
  driver: 1.2 1.0 (Macintosh)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/4e30a90680ba/results/Apple/m1.log
- name: Mali-G610 MP4 (RK3588)
  vendor: Arm
  kind: gpu
  basis: clpeak
  gb_per_s: 27.69
  gflop_per_s: 487.88
  reported_name: Mali-G610 r0p0
  platform: ARM Platform
  driver: 3.0 (Linux ARM64)
  compute_units: 4
  max_work_group_size: 1024
  cache_line_bytes: 64
  source: https://github.com/JackHuang021/JackHuang021.github.io/blob/b39efe00506f/source/_drafts/088-opencl.md
  limits_source: https://github.com/bbaranoff/OrangePi5-OpenCL/blob/c673f845d351/clinfo.txt
- name: Mali-G72 MP18 (Samsung S9+)
  vendor: Arm
  kind: gpu
  basis: datasheet
  gb_per_s: 29.0
  gflop_per_s: 240.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Mali-G78AE (2 cores)
  vendor: Arm
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 11.67
  gflop_per_s: 51.0
  reported_name: Mali-G78AE r0p1
  driver: 3.0 (Linux)
  compute_units: 2
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/60a1bc4319dc/README.md
- name: Mali-T860
  vendor: Arm
  kind: gpu
  basis: clpeak
  gb_per_s: 7.33
  gflop_per_s: 46.16
  reported_name: Mali-T860
  platform: ARM Platform
  driver: 1.2 (Linux ARM64)
  compute_units: 4
  source: https://github.com/ysh329/OpenCL-101/issues/7
- name: Mali-T628 (4 cores)
  vendor: Arm
  kind: gpu
  basis: clpeak
  gb_per_s: 6.85
  gflop_per_s: 33.96
  reported_name: Mali-T628
  platform: ARM Platform
  driver: 1.2 (Linux ARM)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/1f903478e212/results/ARM_Platform/Mali-T628-cl1.2-4core.log
- name: Mali-T604
  vendor: Arm
  kind: gpu
  basis: clpeak
  gb_per_s: 5.75
  gflop_per_s: 21.84
  reported_name: Mali-T604
  platform: ARM Platform
  driver: 1.1 (Linux ARM)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/ed4bc652cdb9/results/ARM_Platform/Mali-T604.log
- name: Mali-T628 (2 cores)
  vendor: Arm
  kind: gpu
  basis: clpeak
  gb_per_s: 6.41
  gflop_per_s: 18.27
  reported_name: Mali-T628
  platform: ARM Platform
  driver: 1.2 (Linux ARM)
  compute_units: 2
  source: https://github.com/krrishnarraj/clpeak/blob/1f903478e212/results/ARM_Platform/Mali-T628-cl1.2-2core.log
- name: ARMv7 CPU of the Nexus 5
  vendor: Arm
  kind: cpu
  basis: clpeak
  gb_per_s: 5.54
  gflop_per_s: 28.15
  reported_name: pthread-ARMv7 Processor rev 0 (v7l)
  platform: Portable Computing Language
  driver: 0.10-pre (Android)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/78b5cde306f8/results/Portable_Computing_Language/Nexus_5.log
- name: ARMv7 CPU of the Moto G
  vendor: Arm
  kind: cpu
  basis: clpeak
  gb_per_s: 1.37
  gflop_per_s: 4.65
  reported_name: pthread-ARMv7 Processor rev 3 (v7l)
  platform: Portable Computing Language
  driver: 0.10-pre (Android)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/78b5cde306f8/results/Portable_Computing_Language/Moto_G.log
- name: ARM CPU of the Raspberry Pi 2
  vendor: Arm
  kind: cpu
  basis: clpeak
  gb_per_s: 0.87
  gflop_per_s: 0.03
  reported_name: pthread
  platform: Portable Computing Language
  driver: 0.12-pre (Linux ARM)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/fcfec7e62660/results/Portable_Computing_Language/RaspberryPI2.log
- name: IBM POWER9
  vendor: IBM
  kind: cpu
  basis: clpeak
  gb_per_s: 63.92
  gflop_per_s: 910.81
  reported_name: pthread-POWER9, altivec supported
  platform: Portable Computing Language
  driver: 3.0-rc2 (Linux unknown)
  compute_units: 160
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/IBM_POWER9.log
- name: Innosilicon Fantasy G1P
  vendor: Innosilicon
  kind: gpu
  basis: clpeak
  gb_per_s: 43.46
  gflop_per_s: 4736.07
  reported_name: Fantasy I*
  platform: InnoGPU
  driver: 1.19@6345021 (Linux x64)
  compute_units: 16
  source: https://github.com/xdsang/opencl_test/blob/3e3c8d3d1dfe/README.md
- name: Intel Arc Pro B70
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 608.0
  gflop_per_s: 22630.0
  pci_ids:
  - 8086:e223
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Data Center GPU Max 1100
  vendor: Intel
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 737.51
  gflop_per_s: 21934.0
  reported_name: Intel(R) Data Center GPU Max 1100
  driver: 23.43.27642.67 (Linux)
  compute_units: 448
  pci_ids:
  - 8086:0bd9
  - 8086:0bda
  - 8086:0bdb
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc B580 LE
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 456.0
  gflop_per_s: 14590.0
  reported_name: Intel(R) Arc(TM) B580 Graphics
  driver: 25.18.33578.6 (Linux)
  compute_units: 160
  pci_ids:
  - 8086:e20b
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc A770
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 421.01
  gflop_per_s: 13018.01
  reported_name: Intel(R) Graphics [0x56a0]
  platform: Intel(R) OpenCL HD Graphics
  driver: 22.49.25018.24 (Linux x64)
  compute_units: 512
  pci_ids:
  - 8086:56a0
  source: https://github.com/krrishnarraj/clpeak/issues/99
- name: Intel Arc B570
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 380.0
  gflop_per_s: 12670.0
  pci_ids:
  - 8086:e20c
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc Pro B60
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 456.0
  gflop_per_s: 12290.0
  pci_ids:
  - 8086:e211
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc A580
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 12290.0
  pci_ids:
  - 8086:56a2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc A750
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 410.7
  gflop_per_s: 11430.7
  reported_name: Intel(R) Arc(TM) A750 Graphics
  platform: Intel(R) OpenCL Graphics
  driver: 26.05.37020 (Linux unknown)
  compute_units: 448
  pci_ids:
  - 8086:56a1
  source: https://github.com/AOSC-Dev/aosc-os-abbs/pull/15050
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc Pro B50
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 10650.0
  pci_ids:
  - 8086:e212
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc B390 (Ultra X7 358H)
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 137.0
  gflop_per_s: 7680.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Intel Arc Pro A40
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 5020.0
  pci_ids:
  - 8086:56b1
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc A380
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 186.0
  gflop_per_s: 4200.0
  pci_ids:
  - 8086:56a5
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Arc 140V (Ultra 7 258V)
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 137.0
  gflop_per_s: 3990.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Intel Iris Xe MAX
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 68.0
  gflop_per_s: 2070.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: Intel Iris Xe Graphics
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 40.02
  gflop_per_s: 1413.85
  reported_name: Intel(R) Graphics Gen12LP [0x9a49]
  platform: Intel(R) OpenCL HD Graphics
  driver: 20.46.18421 (Linux x64)
  compute_units: 96
  pci_ids:
  - 8086:9a49
  source: https://github.com/jeffhammond/blog/blob/b1e4055f2558/Dell_Inspiron5000_Linux.md
- name: Intel Iris Pro
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 47.46
  gflop_per_s: 900.94
  reported_name: Iris Pro
  platform: Apple
  driver: 1.2(May  5 2014 20:39:23) (Macintosh)
  compute_units: 280
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/Apple/Iris_pro.log
- name: Intel UHD Graphics 770
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 90.0
  gflop_per_s: 820.0
  pci_ids:
  - 8086:4680
  - 8086:4688
  - 8086:4690
  - 8086:a780
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Iris
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 19.07
  gflop_per_s: 670.77
  reported_name: Iris
  platform: Apple
  driver: 1.2(Feb 26 2016 23:23:55) (Macintosh)
  compute_units: 40
  source: https://github.com/krrishnarraj/clpeak/blob/cbf0852e44d8/results/Apple/Iris.log
- name: Intel UHD Graphics P630
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 42.0
  gflop_per_s: 460.0
  pci_ids:
  - 8086:3e94
  - 8086:3e96
  - 8086:3e9a
  - 8086:9bc6
  - 8086:9be6
  - 8086:9bf6
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel Gen9 graphics of the Core i7-10875H
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 35.17
  gflop_per_s: 451.13
  reported_name: Intel(R) Graphics Gen9 [0x9bc4]
  platform: Intel(R) OpenCL HD Graphics
  driver: 20.47.18513 (Linux x64)
  compute_units: 24
  pci_ids:
  - 8086:9bc4
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Intel_Graphics_Compute_Runtime/Intel_Core_i7-10875h.log
- name: Intel UHD Graphics 630
  vendor: Intel
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 20.98
  gflop_per_s: 437.0
  reported_name: Intel(R) UHD Graphics 630
  driver: 31.0.101.2130 (Windows)
  compute_units: 24
  pci_ids:
  - 8086:3e91
  - 8086:3e92
  - 8086:3e98
  - 8086:3e9b
  - 8086:9bc5
  - 8086:9bc8
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/16a5626c0fcc/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel UHD Graphics 620
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 29.73
  gflop_per_s: 436.49
  reported_name: Intel(R) Gen9 HD Graphics NEO
  platform: Intel(R) OpenCL HD Graphics
  driver: 19.32.13826 (Linux x64)
  compute_units: 24
  pci_ids:
  - 8086:3ea0
  - 8086:3ea9
  - 8086:5917
  - 8086:9b21
  source: https://github.com/krrishnarraj/clpeak/blob/ef2ed2c5569b/results/Intel_Graphics_Compute_Runtime/Intel_UHD_Graphics_620.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel HD Graphics Kabylake ULT GT2
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 15.95
  gflop_per_s: 396.97
  reported_name: Intel(R) HD Graphics Kabylake ULT GT2
  platform: Intel Gen OCL Driver
  driver: 1.3 (FreeBSD)
  compute_units: 24
  source: https://gist.github.com/nomadlogic/7584ee1217edf3a26ae92fe7ccf4ebb3
- name: Intel HD Graphics 4600
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 21.29
  gflop_per_s: 375.94
  reported_name: Intel(R) HD Graphics 4600
  platform: Intel(R) OpenCL
  driver: 10.18.10.3308 (Win32)
  compute_units: 20
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/Intel%28R%29_OpenCL/Intel_HD_4600.log
- name: Intel HD Graphics 5500
  vendor: Intel
  kind: gpu
  basis: datasheet
  gb_per_s: 26.0
  gflop_per_s: 350.0
  pci_ids:
  - 8086:1616
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel HD Graphics 530
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 15.17
  gflop_per_s: 327.47
  reported_name: Intel(R) Graphics Gen9 [0x1912]
  platform: Intel(R) OpenCL HD Graphics
  driver: 20.47.18513 (Linux x64)
  compute_units: 23
  pci_ids:
  - 8086:1912
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Intel_Graphics_Compute_Runtime/Intel_HD_Graphics_530.log
- name: Intel HD Graphics 4000
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 19.17
  gflop_per_s: 240.49
  reported_name: Intel(R) HD Graphics 4000
  platform: NVIDIA CUDA
  driver: 9.18.10.3165 (Win32)
  pci_ids:
  - 8086:0162
  - 8086:0166
  source: https://github.com/krrishnarraj/clpeak/blob/5b0839a5268e/results/NVIDIA_CUDA/GeForce_GT_650M.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: Intel HD Graphics IvyBridge GT1
  vendor: Intel
  kind: gpu
  basis: clpeak
  gb_per_s: 11.79
  gflop_per_s: 45.24
  reported_name: Intel(R) HD Graphics IvyBridge GT1
  platform: Experiment Intel Gen OCL Driver
  driver: 0.8.0 (Linux x64)
  compute_units: 64
  source: https://github.com/krrishnarraj/clpeak/blob/938f74d1ae69/results/Beignet/Intel_HD_Graphics_IvyBridge_GT1.log
- name: Intel Xeon 6960P
  vendor: Intel
  kind: cpu
  basis: opencl-benchmark
  gb_per_s: 167.72
  gflop_per_s: 8266.0
  reported_name: Intel(R) Xeon(R) 6960P
  driver: 2025.19.3.0.17_230222 (Linux)
  compute_units: 288
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
- name: Intel Xeon Phi 7120
  vendor: Intel
  kind: accelerator
  basis: clpeak
  gb_per_s: 101.3
  gflop_per_s: 2262.12
  reported_name: Intel(R) Many Integrated Core Acceleration Card
  platform: Intel(R) OpenCL
  driver: 1.2 (Linux x64)
  compute_units: 240
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Intel%28R%29_OpenCL/Xeon_Phi_7120.log
- name: Intel Xeon Phi 5110
  vendor: Intel
  kind: accelerator
  basis: clpeak
  gb_per_s: 84.92
  gflop_per_s: 1889.33
  reported_name: Intel(R) Many Integrated Core Acceleration Card
  platform: Intel(R) OpenCL
  driver: 1.2 (Linux x64)
  compute_units: 236
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Intel%28R%29_OpenCL/Xeon_Phi_5110.log
- name: Intel Xeon Platinum 8568Y+
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 616.72
  gflop_per_s: 1048.23
  reported_name: INTEL(R) XEON(R) PLATINUM 8568Y+
  platform: Intel(R) OpenCL
  driver: 2026.21.3.0.31_160000
  source: https://github.com/krrishnarraj/clpeak/blob/7e9e2007b0d7/results/Intel/XEON_PLATINUM_8568Y_PLUS.xml
- name: Intel Xeon E5-2670
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 43.3
  gflop_per_s: 672.15
  reported_name: Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz
  platform: Intel(R) OpenCL
  driver: 1.2.0.43 (Linux x64)
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/64c48e483a62/results/Intel%28R%29_OpenCL/Intel_Xeon_E5-2670.log
- name: Intel Core i9-13900K
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 51.47
  gflop_per_s: 665.57
  reported_name: cpu-alderlake-13th Gen Intel(R) Core(TM) i9-13900K
  platform: Portable Computing Language
  driver: 6.0 (Linux x64)
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/685201dc6bc4/results/Portable_Computing_Language/Intel_i9-13900K.log
- name: Intel Core i7-10875H
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 26.54
  gflop_per_s: 593.37
  reported_name: Intel(R) Core(TM) i7-10875H CPU @ 2.30GHz
  platform: Intel(R) CPU Runtime for OpenCL(TM) Applications
  driver: 18.1.0.0920 (Linux x64)
  compute_units: 16
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/Intel%28R%29_OpenCL/Intel_Core_i7-10875h.log
- name: Intel Core i7-1165G7
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 34.14
  gflop_per_s: 409.03
  reported_name: 11th Gen Intel(R) Core(TM) i7-1165G7 @ 2.80GHz
  platform: Intel(R) OpenCL
  driver: 2020.11.10.0.05_160000 (Linux x64)
  compute_units: 8
  source: https://github.com/jeffhammond/blog/blob/b1e4055f2558/Dell_Inspiron5000_Linux.md
- name: Intel Core i7-7800X
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 45.03
  gflop_per_s: 178.43
  reported_name: pthread-Intel(R) Core(TM) i7-7800X CPU @ 3.50GHz
  platform: Portable Computing Language
  driver: 3.0-rc2 (Linux x64)
  compute_units: 12
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/Intel_i7-7800X.log
- name: Intel Core i5-4570
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 18.17
  gflop_per_s: 162.22
  reported_name: Intel(R) Core(TM) i5-4570 CPU @ 3.20GHz
  platform: Intel(R) OpenCL
  driver: 1.2.0.92 (Linux x64)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/c52ccb42462c/results/Intel%28R%29_OpenCL/Intel_Core_i5-4570.log
- name: Intel Core i7-8700K
  vendor: Intel
  kind: cpu
  basis: opencl-benchmark
  gb_per_s: 16.92
  gflop_per_s: 158.0
  reported_name: Intel(R) Core(TM) i7-8700K CPU @ 3.70GHz
  driver: 2024.17.3.0.08_160000 (Windows)
  compute_units: 12
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/16a5626c0fcc/README.md
- name: Intel Xeon E5-2603 v3
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 30.25
  gflop_per_s: 79.75
  reported_name: pthread-Intel(R) Xeon(R) CPU E5-2603 v3 @ 1.60GHz
  platform: Portable Computing Language
  driver: 3.0-rc2 (Linux x64)
  compute_units: 12
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/Intel_Xeon_E5-2603.log
- name: Intel Core i7-4700HQ
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 19.3
  gflop_per_s: 76.17
  reported_name: Intel(R) Core(TM) i7-4700HQ CPU @ 2.40GHz
  platform: Intel(R) OpenCL
  driver: 3.0.1.10123 (Win32)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/Intel%28R%29_OpenCL/Intel_Core_i7-4700HQ.log
- name: Intel Core i7-3630QM
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 20.64
  gflop_per_s: 52.55
  reported_name: Intel(R) Core(TM) i7-3630QM CPU @ 2.40GHz
  platform: Intel(R) OpenCL
  driver: 1.2 (Win32)
  source: https://github.com/krrishnarraj/clpeak/blob/5b0839a5268e/results/Intel%28R%29_OpenCL/Intel%28R%29_Core%28TM%29_i7-3630QM.log
- name: Intel Core i3 550
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 8.7
  gflop_per_s: 49.67
  reported_name: pthread-Intel(R) Core(TM) i3 CPU         550  @ 3.20GHz
  platform: Portable Computing Language
  driver: 0.9 (Linux x64)
  source: https://github.com/krrishnarraj/clpeak/blob/3426e606dd95/results/Portable_Computing_Language/Intel_i3_550.log
- name: Intel Core i7 930
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 13.24
  gflop_per_s: 26.73
  reported_name: Intel(R) Core(TM) i7 CPU         930  @ 2.80GHz
  platform: AMD Accelerated Parallel Processing
  driver: 1445.5 (sse2) (Win32)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/AMD_Accelerated_Parallel_Processing/Intel_Core_i7-930.log
- name: Intel Celeron N2930
  vendor: Intel
  kind: cpu
  basis: clpeak
  gb_per_s: 7.21
  gflop_per_s: 8.61
  reported_name: Intel(R) Celeron(R) CPU  N2930  @ 1.83GHz
  platform: Intel(R) OpenCL
  driver: 1.2.0.92 (Linux x64)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/c52ccb42462c/results/Intel%28R%29_OpenCL/Intel_N2930.log
- name: Moore Threads MTT S80
  vendor: Moore Threads
  kind: gpu
  basis: clpeak
  gb_per_s: 399.77
  gflop_per_s: 14176.27
  reported_name: MUSA GEN1-104
  platform: Moore Threads OpenCL
  driver: 20241010 release kuae1.3.0_musa3.1.0 db329f8fb@20241009  (Linux x64)
  compute_units: 32
  source: https://github.com/krrishnarraj/clpeak/blob/917f4822b658/results/Moore_Threads_OpenCL/MTT_S80.log
- name: NVIDIA RTX PRO 6000 Blackwell
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 1792.0
  gflop_per_s: 125950.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 5090
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 1792.0
  gflop_per_s: 104880.0
  pci_ids:
  - 10de:2b85
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA L40S
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 864.0
  gflop_per_s: 91610.0
  pci_ids:
  - 10de:26b9
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX 6000 Ada
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 960.0
  gflop_per_s: 91100.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA L40
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 713.57
  gflop_per_s: 84753.0
  reported_name: NVIDIA L40
  driver: 580.126.16 (Linux)
  compute_units: 142
  pci_ids:
  - 10de:26b5
  source: https://github.com/PeppyHare/r/blob/0231fcb87f53/content/notes/research/hyak.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4090
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 921.32
  gflop_per_s: 76967.14
  reported_name: NVIDIA GeForce RTX 4090
  platform: NVIDIA CUDA
  driver: 531.61 (Win64)
  compute_units: 128
  pci_ids:
  - 10de:2684
  source: https://github.com/krrishnarraj/clpeak/issues/106
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA B300 SXM6 AC
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 6543.01
  gflop_per_s: 71452.0
  reported_name: NVIDIA B300 SXM6 AC
  driver: 580.126.09 (Linux)
  compute_units: 148
  pci_ids:
  - 10de:3182
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA B200 SXM6 180GB
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 6668.71
  gflop_per_s: 69464.0
  reported_name: NVIDIA B200
  driver: 570.133.20 (Linux)
  compute_units: 148
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
- name: NVIDIA H200 SXM5 141GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 4800.0
  gflop_per_s: 66910.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA H100 80GB HBM3
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 3049.54
  gflop_per_s: 64496.82
  reported_name: NVIDIA H100 80GB HBM3
  platform: NVIDIA CUDA
  driver: 580.178.04 (Linux x64)
  compute_units: 132
  max_work_group_size: 1024
  cache_line_bytes: 128
  local_mem_banks: 32
  source: this project's run of clpeak 1.1.2 (data/captures/nvidia-h100-clpeak.log)
  limits_source: data/captures/nvidia-h100-clinfo.txt; banks from this project's stride sweep
- name: NVIDIA GH200 94GB GPU
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 3614.6
  gflop_per_s: 62961.0
  reported_name: NVIDIA GH200 480GB
  driver: 555.42.06 (Linux)
  compute_units: 132
  source: https://github.com/mredenti/PowerCapping/blob/f57c11cb406b/configuration/OpenCL_benchmark.md
- name: NVIDIA H200 NVL
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 4800.0
  gflop_per_s: 60320.0
  pci_ids:
  - 10de:233b
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA H100 NVL
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 3938.0
  gflop_per_s: 60320.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 5080
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 960.0
  gflop_per_s: 56340.0
  pci_ids:
  - 10de:2c02
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4080
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 717.0
  gflop_per_s: 55450.0
  pci_ids:
  - 10de:2704
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4080 Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 736.0
  gflop_per_s: 52220.0
  pci_ids:
  - 10de:2702
  - 10de:2703
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA H100 PCIe 80GB HBM2e
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 2000.0
  gflop_per_s: 51010.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 4070 Ti Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 672.0
  gflop_per_s: 44100.0
  pci_ids:
  - 10de:2689
  - 10de:2705
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3090 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 1008.0
  gflop_per_s: 40000.0
  pci_ids:
  - 10de:2203
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX A6000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 768.0
  gflop_per_s: 40000.0
  pci_ids:
  - 10de:2230
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A40
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 696.0
  gflop_per_s: 37420.0
  pci_ids:
  - 10de:2235
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3080 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 912.0
  gflop_per_s: 37170.0
  pci_ids:
  - 10de:2208
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3090
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 856.31
  gflop_per_s: 35976.15
  reported_name: NVIDIA GeForce RTX 3090
  platform: NVIDIA CUDA
  driver: 525.89.02 (Linux x64)
  compute_units: 82
  max_work_group_size: 1024
  cache_line_bytes: 128
  pci_ids:
  - 10de:2204
  source: https://github.com/krrishnarraj/clpeak/issues/104
  limits_source: https://github.com/spikedoanz/tinygrad/blob/374046480ad2/examples/openpilot/diff.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4070 Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 504.0
  gflop_per_s: 35550.0
  pci_ids:
  - 10de:2783
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4080M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 432.0
  gflop_per_s: 33850.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 3080 12GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 912.0
  gflop_per_s: 32260.0
  pci_ids:
  - 10de:220a
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 5090M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 896.0
  gflop_per_s: 31800.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA A10
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 600.0
  gflop_per_s: 31240.0
  pci_ids:
  - 10de:2236
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 5070
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 672.0
  gflop_per_s: 30840.0
  pci_ids:
  - 10de:2f04
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA L4
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 300.0
  gflop_per_s: 30290.0
  pci_ids:
  - 10de:27b8
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3080 10GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 760.0
  gflop_per_s: 29770.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GB10 (DGX Spark)
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 273.0
  gflop_per_s: 29710.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 4070
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 504.0
  gflop_per_s: 29150.0
  pci_ids:
  - 10de:2709
  - 10de:2786
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4090M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 576.0
  gflop_per_s: 28310.0
  pci_ids:
  - 10de:2717
  - 10de:2757
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX A5000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 768.0
  gflop_per_s: 27770.0
  pci_ids:
  - 10de:2231
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX 4000 Ada
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 360.0
  gflop_per_s: 26730.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 3080M Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 512.0
  gflop_per_s: 23610.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 3070 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 608.0
  gflop_per_s: 21750.0
  reported_name: NVIDIA GeForce RTX 3070 Ti
  driver: 551.23 (Windows)
  compute_units: 48
  pci_ids:
  - 10de:2207
  - 10de:2482
  - 10de:248c
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/kreier/benchmark/blob/8e53957b63ce/gpu/fluidX3D/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 5060
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 424.29
  gflop_per_s: 20837.59
  reported_name: NVIDIA GeForce RTX 5060
  platform: NVIDIA CUDA
  driver: 610.57.04
  compute_units: 30
  pci_ids:
  - 10de:2d05
  - 10de:2f06
  source: https://github.com/krrishnarraj/clpeak/blob/a3b9b79778ae/results/Nvidia/GeForce_RTX_5060.xml
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3070
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 20310.0
  pci_ids:
  - 10de:2484
  - 10de:248d
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A100 SXM4 80GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 2039.0
  gflop_per_s: 19490.0
  pci_ids:
  - 10de:20b2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A100-SXM4-40GB
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 1464.44
  gflop_per_s: 19386.64
  reported_name: NVIDIA A100-SXM4-40GB
  platform: NVIDIA CUDA
  driver: 515.48.07 (Linux x64)
  compute_units: 108
  pci_ids:
  - 10de:20b0
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/NVIDIA_CUDA/NVIDIA_A100-SXM4-40GB.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A100 PCIe 40GB
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 1350.39
  gflop_per_s: 19283.0
  reported_name: NVIDIA A100-PCIE-40GB
  driver: 525.89.02
  compute_units: 108
  pci_ids:
  - 10de:20b1
  - 10de:20f1
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/c7e89877ff85/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A100 PCIe 80GB
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 1514.39
  gflop_per_s: 19234.0
  reported_name: NVIDIA A100 80GB PCIe
  driver: 580.126.16 (Linux)
  compute_units: 108
  pci_ids:
  - 10de:20b5
  source: https://github.com/PeppyHare/r/blob/0231fcb87f53/content/notes/research/hyak.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX A4000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 19170.0
  pci_ids:
  - 10de:24b0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4070M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 256.0
  gflop_per_s: 18250.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA Quadro RTX 6000
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 557.27
  gflop_per_s: 17944.0
  reported_name: Quadro RTX 6000
  driver: 580.126.16 (Linux)
  compute_units: 72
  pci_ids:
  - 10de:1e36
  source: https://github.com/PeppyHare/r/blob/0231fcb87f53/content/notes/research/hyak.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2080 Ti
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 556.57
  gflop_per_s: 16909.53
  reported_name: GeForce RTX 2080 Ti
  platform: NVIDIA CUDA
  driver: 415.27 (Linux x64)
  compute_units: 68
  max_work_group_size: 1024
  cache_line_bytes: 128
  pci_ids:
  - 10de:1e04
  source: https://github.com/krrishnarraj/clpeak/blob/84649c054d90/results/NVIDIA_CUDA/GeForce_RTX_2080_Ti.log
  limits_source: https://github.com/kulvait/KCT_doc/blob/4215c16b5c6f/posts/cvp-paper-2021-1-the-platforms.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX A5000M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 16590.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 3060 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 16490.0
  pci_ids:
  - 10de:2414
  - 10de:2486
  - 10de:248e
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Titan RTX
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 672.0
  gflop_per_s: 16310.0
  pci_ids:
  - 10de:1e02
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla V100 SXM2 32GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 900.0
  gflop_per_s: 15670.0
  pci_ids:
  - 10de:1db5
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla V100-SXM2-16GB
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 836.36
  gflop_per_s: 15600.19
  reported_name: Tesla V100-SXM2-16GB
  platform: Portable Computing Language
  driver: 3.0-rc2 (Linux unknown)
  compute_units: 80
  pci_ids:
  - 10de:1db1
  - 10de:1df5
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/Portable_Computing_Language/NVIDIA_Tesla_V100-SXM2-16GB.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 4060
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 272.0
  gflop_per_s: 15110.0
  pci_ids:
  - 10de:2808
  - 10de:2882
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro RTX 8000 Passive
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 624.0
  gflop_per_s: 14930.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA Quadro GV100
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 575.69
  gflop_per_s: 14290.0
  reported_name: Quadro GV100
  platform: NVIDIA CUDA
  driver: 455.23.05 (Linux x64)
  compute_units: 80
  pci_ids:
  - 10de:1dba
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/NVIDIA_CUDA/Quadro_GV100.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla V100-PCIE-32GB
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 810.35
  gflop_per_s: 14135.97
  reported_name: Tesla V100-PCIE-32GB
  platform: NVIDIA CUDA
  driver: 455.23.05 (Linux x64)
  compute_units: 80
  pci_ids:
  - 10de:1db6
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/NVIDIA_CUDA/Tesla_V100.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA TITAN V
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 607.71
  gflop_per_s: 13688.23
  reported_name: TITAN V
  platform: NVIDIA CUDA
  driver: 430.14 (Linux x64)
  compute_units: 80
  pci_ids:
  - 10de:1d81
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/NVIDIA_CUDA/NVIDIA_TITAN_V.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1080 Ti
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 410.15
  gflop_per_s: 13317.21
  reported_name: Graphics Device
  platform: NVIDIA CUDA
  driver: 378.13 (Linux x64)
  compute_units: 28
  pci_ids:
  - 10de:1b06
  source: https://github.com/krrishnarraj/clpeak/blob/efc6f03a910e/results/NVIDIA_CUDA/GeForce_GTX_1080_Ti.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3060
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 360.0
  gflop_per_s: 13170.0
  pci_ids:
  - 10de:2487
  - 10de:2501
  - 10de:2503
  - 10de:2544
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Titan Xp
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 459.19
  gflop_per_s: 13041.0
  reported_name: NVIDIA TITAN Xp
  driver: 570.133.07 (Linux)
  compute_units: 30
  pci_ids:
  - 10de:1b02
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA RTX 2000 Ada
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 12000.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 2080 SUPER
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 421.57
  gflop_per_s: 11929.92
  reported_name: GeForce RTX 2080 SUPER
  platform: NVIDIA CUDA
  driver: 440.64 (Linux x64)
  compute_units: 48
  pci_ids:
  - 10de:1e81
  source: https://github.com/krrishnarraj/clpeak/blob/f0867a432652/results/NVIDIA_CUDA/GeForce_RTX_2080_Super.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla P40
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 301.39
  gflop_per_s: 11505.4
  reported_name: Tesla P40
  platform: NVIDIA CUDA
  driver: 550.54.14 (Linux x64)
  compute_units: 30
  pci_ids:
  - 10de:1b38
  source: https://github.com/krrishnarraj/clpeak/blob/8b6db83bf7b9/results/NVIDIA_CUDA/Tesla_P40.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2080
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 400.79
  gflop_per_s: 11258.41
  reported_name: GeForce RTX 2080
  platform: NVIDIA CUDA
  driver: 410.73 (Linux x64)
  compute_units: 46
  pci_ids:
  - 10de:1e82
  source: https://github.com/krrishnarraj/clpeak/blob/12ef056c6a90/results/NVIDIA_CUDA/GeForce_RTX_2080.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro RTX 5000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 11150.0
  pci_ids:
  - 10de:1eb0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3060M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 10940.0
  pci_ids:
  - 10de:2521
  - 10de:2561
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A30
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 933.0
  gflop_per_s: 10320.0
  reported_name: NVIDIA A30
  driver: 535.129.03
  compute_units: 56
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/ProjectPhysX/FluidX3D/issues/8
- name: NVIDIA Tesla P100 12GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 549.0
  gflop_per_s: 9520.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce GTX 1080
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 236.81
  gflop_per_s: 9262.55
  reported_name: GeForce GTX 1080
  platform: NVIDIA CUDA
  driver: 367.27 (Linux x64)
  compute_units: 20
  pci_ids:
  - 10de:1b80
  source: https://github.com/krrishnarraj/clpeak/blob/32bdf3986bb0/results/NVIDIA_CUDA/GeForce_GTX_1080.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2070 Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 9220.0
  pci_ids:
  - 10de:1e84
  - 10de:1ec2
  - 10de:1ec7
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla P100 16GB
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 543.07
  gflop_per_s: 8915.0
  reported_name: Tesla P100-PCIE-16GB
  driver: 580.105.08 (Linux)
  compute_units: 56
  source: https://github.com/kreier/benchmark/blob/8e53957b63ce/gpu/opencl/P100.txt
- name: NVIDIA Tesla T4
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 263.44
  gflop_per_s: 8034.32
  reported_name: Tesla T4
  platform: NVIDIA CUDA
  driver: 560.35.03 (Linux x64)
  compute_units: 40
  pci_ids:
  - 10de:1eb8
  source: https://github.com/krrishnarraj/clpeak/blob/d3642cd3b48f/results/NVIDIA_CUDA/Tesla_T4.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3050M Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 7600.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce RTX 2070
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 7470.0
  pci_ids:
  - 10de:1f02
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2060 Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 448.0
  gflop_per_s: 7180.0
  pci_ids:
  - 10de:1f06
  - 10de:1f42
  - 10de:1f47
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3050M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 7130.0
  reported_name: NVIDIA GeForce RTX 3050 Laptop GPU
  platform: NVIDIA CUDA
  driver: '527.56'
  compute_units: 16
  max_work_group_size: 1024
  cache_line_bytes: 128
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/husmen/DepthZNCC/blob/9bd5cfdbef75/clinfo.md
- name: NVIDIA Quadro RTX 4000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 416.0
  gflop_per_s: 7120.0
  pci_ids:
  - 10de:1eb1
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 3050 6GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 168.0
  gflop_per_s: 6770.0
  pci_ids:
  - 10de:2584
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2060 KO
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 6740.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce GTX 1070
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 210.08
  gflop_per_s: 6707.0
  reported_name: NVIDIA GeForce GTX 1070
  driver: 535.288.01 (Linux)
  compute_units: 15
  max_work_group_size: 1024
  pci_ids:
  - 10de:1b81
  source: https://github.com/kreier/benchmark/blob/8e53957b63ce/gpu/opencl/GTX1070.txt
  limits_source: https://pastebin.com/e5Ta0DY7
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce RTX 2060
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 307.26
  gflop_per_s: 6660.58
  reported_name: GeForce RTX 2060
  platform: NVIDIA CUDA
  driver: 440.33.01 (Linux x64)
  compute_units: 30
  pci_ids:
  - 10de:1e89
  source: https://github.com/krrishnarraj/clpeak/blob/de37b92834e1/results/NVIDIA_CUDA/GeForce_RTX_2060.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA P104-100
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 282.6
  gflop_per_s: 6657.0
  reported_name: NVIDIA P104-100
  driver: 535.288.01 (Linux)
  compute_units: 15
  pci_ids:
  - 10de:1b87
  source: https://github.com/kreier/benchmark/blob/8e53957b63ce/gpu/opencl/P104-100.txt
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX TITAN X
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 6610.0
  reported_name: GeForce GTX TITAN X
  platform: NVIDIA CUDA
  driver: '352.79'
  compute_units: 24
  max_work_group_size: 1024
  cache_line_bytes: 128
  pci_ids:
  - 10de:17c2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/hughperkins/gpu-experiments/blob/3e5064e45682/results/clinfo_titanx.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA CMP 170HX
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 1493.0
  gflop_per_s: 6320.0
  pci_ids:
  - 10de:2082
  - 10de:20c2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 980 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 6050.0
  pci_ids:
  - 10de:17c8
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1660 Ti
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 260.64
  gflop_per_s: 5705.85
  reported_name: NVIDIA GeForce GTX 1660 Ti
  platform: NVIDIA CUDA
  driver: 565.57.01 (Linux x64)
  compute_units: 24
  pci_ids:
  - 10de:2182
  source: https://github.com/krrishnarraj/clpeak/blob/cf51778b63c1/results/NVIDIA_CUDA/GeForce_GTX_1660_Ti.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 780 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 5350.0
  pci_ids:
  - 10de:100a
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1660
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 5070.0
  reported_name: GeForce GTX 1660
  platform: NVIDIA CUDA
  driver: '455.38'
  compute_units: 22
  pci_ids:
  - 10de:2184
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://gist.github.com/shkhln/5996d9d4f60ef506a13730f607531b90
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1660 Super
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 5030.0
  pci_ids:
  - 10de:1f09
  - 10de:21c4
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA CMP 30HX
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 336.0
  gflop_per_s: 5030.0
  pci_ids:
  - 10de:2189
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 980
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 174.77
  gflop_per_s: 4920.55
  reported_name: GeForce GTX 980
  platform: NVIDIA CUDA
  driver: 343.19 (Linux x64)
  compute_units: 16
  pci_ids:
  - 10de:13c0
  source: https://github.com/krrishnarraj/clpeak/blob/ca97ee122fa4/results/NVIDIA_CUDA/GeForce_GTX_980.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla M60 (1 GPU)
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 160.0
  gflop_per_s: 4820.0
  pci_ids:
  - 10de:13f2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1060 6GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 4570.0
  reported_name: GeForce GTX 1060 6GB
  platform: NVIDIA CUDA
  driver: '430.64'
  compute_units: 10
  max_work_group_size: 1024
  pci_ids:
  - 10de:1b83
  - 10de:1c03
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://github.com/CNugteren/CLTune/issues/57
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA P106-100
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 166.56
  gflop_per_s: 4536.0
  reported_name: NVIDIA P106-100
  driver: 535.288.01 (Linux)
  compute_units: 10
  pci_ids:
  - 10de:1c07
  source: https://github.com/kreier/benchmark/blob/8e53957b63ce/gpu/opencl/P106-100.txt
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA A2
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 200.0
  gflop_per_s: 4530.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA A16 (1 GPU)
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 200.0
  gflop_per_s: 4490.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce GTX 1060M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 4440.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce GTX 1060 3GB
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 159.97
  gflop_per_s: 4259.79
  reported_name: NVIDIA GeForce GTX 1060 3GB
  platform: NVIDIA CUDA
  driver: 580.126.09 (Linux x64)
  compute_units: 9
  pci_ids:
  - 10de:1b84
  - 10de:1c02
  source: https://github.com/krrishnarraj/clpeak/blob/685201dc6bc4/results/NVIDIA_CUDA/GeForce_GTX_1060.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 970
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 4170.0
  reported_name: NVIDIA GeForce GTX 970
  platform: NVIDIA CUDA
  driver: 510.39.01
  compute_units: 13
  pci_ids:
  - 10de:13c2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  limits_source: https://pastebin.com/Y0SSH0LH
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX TITAN
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 244.46
  gflop_per_s: 4043.81
  reported_name: GeForce GTX TITAN
  platform: NVIDIA CUDA
  driver: 352.21 (Linux x64)
  compute_units: 14
  pci_ids:
  - 10de:1003
  - 10de:1005
  source: https://github.com/krrishnarraj/clpeak/blob/ea0def51d44d/results/NVIDIA_CUDA/GeForce_GTX_TITAN.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla K80
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 152.33
  gflop_per_s: 3700.81
  reported_name: Tesla K80
  platform: NVIDIA CUDA
  driver: 455.32.00 (Linux x64)
  compute_units: 13
  pci_ids:
  - 10de:102d
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/NVIDIA_CUDA/Tesla_K80.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla K20c
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 208.0
  gflop_per_s: 3520.0
  pci_ids:
  - 10de:1022
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla K40c
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 218.45
  gflop_per_s: 3495.13
  reported_name: Tesla K40c
  platform: NVIDIA CUDA
  driver: 355.11 (Linux x64)
  compute_units: 15
  pci_ids:
  - 10de:1024
  source: https://github.com/krrishnarraj/clpeak/blob/3242e85d27b2/results/NVIDIA_CUDA/Tesla_K40c.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 770
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 224.0
  gflop_per_s: 3330.0
  pci_ids:
  - 10de:1184
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 680 4GB
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 3330.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA T500
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 80.0
  gflop_per_s: 3040.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA GeForce GTX 670
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 2810.0
  pci_ids:
  - 10de:1189
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 960
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 87.22
  gflop_per_s: 2793.35
  reported_name: GeForce GTX 960
  platform: NVIDIA CUDA
  driver: 355.11 (Linux x64)
  compute_units: 8
  pci_ids:
  - 10de:1401
  source: https://github.com/krrishnarraj/clpeak/blob/b3380439a5c9/results/NVIDIA_CUDA/GeForce_GTX_960.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro M4000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 2570.0
  pci_ids:
  - 10de:13f1
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 1050M Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 112.0
  gflop_per_s: 2490.0
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
- name: NVIDIA Tesla K40m
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 175.44
  gflop_per_s: 2437.0
  reported_name: Tesla K40m
  driver: 470.103.01
  compute_units: 15
  pci_ids:
  - 10de:1023
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/c7e89877ff85/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tesla M4
  vendor: NVIDIA
  kind: gpu
  basis: opencl-benchmark
  gb_per_s: 68.54
  gflop_per_s: 2048.0
  reported_name: Tesla M4
  driver: 550.90.07 (Linux)
  compute_units: 8
  pci_ids:
  - 10de:1431
  source: https://github.com/bohnelang/HP-Proliant-Server-with-NVIDIA-GPU-Tesla-P4-M4-T4-CUDA/blob/ac0b40324c05/readme.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro P1000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 82.0
  gflop_per_s: 1890.0
  pci_ids:
  - 10de:1cb1
  - 10de:1cfb
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 660
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 113.08
  gflop_per_s: 1862.79
  reported_name: GeForce GTX 660
  platform: NVIDIA CUDA
  driver: 331.20 (Linux x86)
  compute_units: 5
  pci_ids:
  - 10de:11c0
  source: https://github.com/krrishnarraj/clpeak/blob/c0b94f2f2328/results/NVIDIA_CUDA/GeForce_GTX_660.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 580
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 192.0
  gflop_per_s: 1580.0
  pci_ids:
  - 10de:1080
  - 10de:108b
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 960M
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 80.0
  gflop_per_s: 1510.0
  pci_ids:
  - 10de:139b
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 480
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 159.18
  gflop_per_s: 1475.08
  reported_name: GeForce GTX 480
  platform: NVIDIA CUDA
  driver: 352.41 (Linux x64)
  compute_units: 15
  pci_ids:
  - 10de:06c0
  - 10de:06cb
  source: https://github.com/krrishnarraj/clpeak/blob/779872711d8f/results/NVIDIA_CUDA/GeForce_GTX_480.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro P620
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 84.2
  gflop_per_s: 1400.77
  reported_name: Quadro P620
  platform: NVIDIA CUDA
  driver: 455.45.01 (Linux x64)
  compute_units: 4
  pci_ids:
  - 10de:1cb6
  - 10de:1cbd
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/NVIDIA_CUDA/Quadro_P620.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 560 Ti
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 128.0
  gflop_per_s: 1260.0
  pci_ids:
  - 10de:1200
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 750
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 72.28
  gflop_per_s: 1177.41
  reported_name: GeForce GTX 750
  platform: NVIDIA CUDA
  driver: 343.22 (Linux x64)
  compute_units: 4
  pci_ids:
  - 10de:1381
  source: https://github.com/krrishnarraj/clpeak/blob/b55b030b4b9a/results/NVIDIA_CUDA/GeForce_GTX_750.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce MX130
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 35.33
  gflop_per_s: 862.53
  reported_name: GeForce MX130
  platform: NVIDIA CUDA
  driver: 455.38 (Linux x64)
  compute_units: 3
  pci_ids:
  - 10de:174d
  source: https://github.com/krrishnarraj/clpeak/blob/3ac31ed671d4/results/NVIDIA_CUDA/GeForce_MX_130.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro K620
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 26.69
  gflop_per_s: 856.16
  reported_name: Quadro K620
  platform: NVIDIA CUDA
  driver: 515.76 (Linux x64)
  compute_units: 3
  pci_ids:
  - 10de:13bb
  source: https://github.com/krrishnarraj/clpeak/blob/1d65bf939544/results/NVIDIA_CUDA/Quadro_K620.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 465
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 87.34
  gflop_per_s: 843.19
  reported_name: GeForce GTX 465
  platform: NVIDIA CUDA
  driver: 325.15 (Linux x86)
  compute_units: 11
  pci_ids:
  - 10de:06c4
  source: https://github.com/krrishnarraj/clpeak/blob/3316e4e9b0e7/results/NVIDIA_CUDA/GeForce_GTX_465.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GT 750M
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 25.68
  gflop_per_s: 765.75
  reported_name: GeForce GT 750M
  platform: NVIDIA CUDA
  driver: 335.23 (Win32)
  compute_units: 2
  pci_ids:
  - 10de:0fe4
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/NVIDIA_CUDA/NVIDIA_GT_750M.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro K2000
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 64.0
  gflop_per_s: 730.0
  pci_ids:
  - 10de:0ffe
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GT 650M
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 26.84
  gflop_per_s: 644.06
  reported_name: GeForce GT 650M
  platform: NVIDIA CUDA
  driver: 331.82 (Win32)
  pci_ids:
  - 10de:0fd1
  source: https://github.com/krrishnarraj/clpeak/blob/c7426c246275/results/NVIDIA_CUDA/GeForce_GT_650M.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 280
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 142.0
  gflop_per_s: 620.0
  pci_ids:
  - 10de:05e1
  - 10de:05f1
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Quadro FX 5800
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 102.0
  gflop_per_s: 620.0
  pci_ids:
  - 10de:05fd
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GTX 260
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 111.0
  gflop_per_s: 480.0
  pci_ids:
  - 10de:05e2
  - 10de:05ea
  - 10de:05f2
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GeForce GT 630
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 17.66
  gflop_per_s: 308.23
  reported_name: GeForce GT 630
  platform: NVIDIA CUDA
  driver: 337.88 (Win32)
  compute_units: 2
  pci_ids:
  - 10de:0f00
  source: https://github.com/krrishnarraj/clpeak/blob/5a41d0ae6fbe/results/NVIDIA_CUDA/NVIDIA_GT_630.log
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA Tegra X1
  vendor: NVIDIA
  kind: gpu
  basis: clpeak
  gb_per_s: 20.92
  gflop_per_s: 230.95
  reported_name: NVIDIA Tegra X1
  platform: Portable Computing Language
  driver: 1.3 (Linux ARM64)
  compute_units: 1
  source: https://github.com/krrishnarraj/clpeak/blob/d239529b0896/results/ARM_Platform/Jeston%20Nano%20%28Tegra%20X1%29
- name: NVIDIA Quadro NVS 290
  vendor: NVIDIA
  kind: gpu
  basis: datasheet
  gb_per_s: 6.0
  gflop_per_s: 30.0
  pci_ids:
  - 10de:042f
  source: https://github.com/ProjectPhysX/FluidX3D/blob/8986874e626e/README.md
  pci_source: https://github.com/pciutils/pciids/blob/c1c12547d626/pci.ids
- name: NVIDIA GH200 Neoverse-V2 CPU
  vendor: NVIDIA
  kind: cpu
  basis: opencl-benchmark
  gb_per_s: 183.49
  gflop_per_s: 125.0
  reported_name: pthread-0xd4f (Nvidia GH200 Neoverse-V2 CPU)
  driver: 1.8 (Linux)
  compute_units: 72
  source: https://github.com/ProjectPhysX/OpenCL-Benchmark/blob/4694a5b9cf1b/README.md
- name: Phytium FTG340
  vendor: Phytium
  kind: gpu
  basis: clpeak
  gb_per_s: 35.41
  gflop_per_s: 403.99
  reported_name: Phytium OpenCL Device FTG340
  platform: Phytium OpenCL Platform
  driver: OpenCL 3.0 V1.1.2 (Linux ARM64)
  compute_units: 4
  source: https://github.com/JackHuang021/JackHuang021.github.io/blob/b39efe00506f/source/_drafts/088-opencl.md
- name: Qualcomm Adreno 690
  vendor: Qualcomm
  kind: gpu
  basis: clpeak
  gb_per_s: 57.94
  gflop_per_s: 2582.35
  reported_name: QUALCOMM Adreno(TM) 690
  platform: QUALCOMM Snapdragon(TM)
  driver: 'OpenCL 3.0 QUALCOMM build: commit unknown Compiler E031.45.06.00 (Win64)'
  compute_units: 8
  source: https://gist.github.com/woachk/3fa9916bb12667bb11320ad62bc6c81f
- name: Qualcomm Adreno of the OnePlus 3T
  vendor: Qualcomm
  kind: gpu
  basis: clpeak
  gb_per_s: 20.43
  gflop_per_s: 263.18
  reported_name: QUALCOMM Adreno(TM)
  platform: QUALCOMM Snapdragon(TM)
  driver: 'OpenCL 2.0 QUALCOMM build: commit #6ff34ae changeid #I0ac3940325 Date: 09/23/16 Fri Local Branch:  Remote Branch: refs/tags/AU_LINUX_ANDROID_LA.HB.1.3.2.06.00.01.214.261 Compiler E031.31.00.01 (Android)'
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/e68465f9e375/results/Qualcomm_Snapdragon/OnePlus_3T.log
- name: Qualcomm Adreno of the Galaxy S7
  vendor: Qualcomm
  kind: gpu
  basis: clpeak
  gb_per_s: 20.2
  gflop_per_s: 260.87
  reported_name: QUALCOMM Adreno(TM)
  platform: QUALCOMM Snapdragon(TM)
  driver: 'OpenCL 2.0 QUALCOMM build: commit #c0299d7 changeid #I241dab1ec4 Date: 01/25/16 Mon Local Branch:  Remote Branch: refs/tags/AU_LINUX_ANDROID_LA.HB.1.1.1.06.00.01.063.117 Compiler E031.29.00.01 (Android)'
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/1155bcb58246/results/Qualcomm_Snapdragon/Galaxy_S7.log
- name: Qualcomm Adreno of the Nexus 5
  vendor: Qualcomm
  kind: gpu
  basis: clpeak
  gb_per_s: 8.04
  gflop_per_s: 79.61
  reported_name: QUALCOMM Adreno(TM)
  platform: QUALCOMM Snapdragon(TM)
  driver: OpenCL 1.1 QUALCOMM 20.00.01 (Android)
  compute_units: 4
  source: https://github.com/krrishnarraj/clpeak/blob/78b5cde306f8/results/Qualcomm_Snapdragon/Nexus_5.log
- name: Qualcomm Adreno 305
  vendor: Qualcomm
  kind: gpu
  basis: clpeak
  gb_per_s: 1.55
  gflop_per_s: 8.47
  reported_name: QUALCOMM Adreno(TM)
  platform: QUALCOMM Snapdragon(TM)
  driver: OpenCL 1.1 (Android)
  compute_units: 1
  source: https://github.com/krrishnarraj/clpeak/blob/938f74d1ae69/results/Qualcomm_Snapdragon/Adreno_305.log
- name: Samsung Exynos 5 Octa CPU
  vendor: Samsung
  kind: cpu
  basis: clpeak
  gb_per_s: 3.85
  gflop_per_s: 0.12
  reported_name: pthread
  platform: Portable Computing Language
  driver: 0.13-pre (Linux ARM)
  compute_units: 8
  source: https://github.com/krrishnarraj/clpeak/blob/1f903478e212/results/Portable_Computing_Language/Exynos5_octa.log
- name: Vivante GC7000L
  vendor: Vivante
  kind: gpu
  basis: clpeak
  gb_per_s: 4.98
  gflop_per_s: 24.86
  reported_name: Vivante OpenCL Device GC7000L.6214.0000
  platform: Vivante OpenCL Platform
  driver: OpenCL 1.2 V6.4.2.256507 (Linux ARM64)
  compute_units: 1
  source: https://github.com/shazz/coral-dev-opencl/blob/ae0f69427895/README.md

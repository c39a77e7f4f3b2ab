// Kernel seed
// width 32, 92 instructions, 17 sends, 112 registers, 0 bytes spilled
  (W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {Switch}
      and (16|M0) r8.0<1>:d r1.0<16;16,1>:uw 3:d
      and (16|M16) r10.0<1>:d r2.0<16;16,1>:uw 3:d
      shl (16|M0) r12.0<1>:d r1.0<16;16,1>:uw 2:d
      shl (16|M16) r14.0<1>:d r2.0<16;16,1>:uw 2:d
      shl (16|M0) r16.0<1>:d r8.0<8;8,1>:d 2:d {Compacted}
      shl (16|M16) r18.0<1>:d r10.0<8;8,1>:d 2:d
      add (16|M0) r20.0<1>:d r3.4<0;1,0>:d r12.0<8;8,1>:d {Compacted}
      add (16|M16) r22.0<1>:d r3.4<0;1,0>:d r14.0<8;8,1>:d
      send (16|M0) r24 r16 0xC 0x04205E00
      send (16|M16) r26 r18 0xC 0x04205E00
  (W) and (8|M0) r28.0<1>:ud r0.2<0;1,0>:ud 0x8F000000:ud
  (W) cmp (1|M0) (gt)f0.0 null<1>:d r4.2<0;1,0>:w 0:d
      sends (16|M0) null:ud r20 r24 0x8C 0x04025EFE
      sends (16|M16) null:ud r22 r26 0x8C 0x04025EFE
  (W) send (1|M0) null r28 0x3 0x02000004
  (W) wait n0.0<0;1,0>:ud
  (W&~f0.0) jmpi L1336
      shl (16|M0) r32.0<1>:d r1.0<16;16,1>:uw 4:d
      shl (16|M16) r34.0<1>:d r2.0<16;16,1>:uw 4:d
  (W) mov (1|M0) r4.2<1>:d 0:d
      add (16|M0) r36.0<1>:d r3.0<0;1,0>:d r32.0<8;8,1>:d {Compacted}
      add (16|M16) r38.0<1>:d r3.0<0;1,0>:d r34.0<8;8,1>:d
      cmp (16|M0) (lt)f0.0 r40.0<1>:d r36.0<8;8,1>:ud r32.0<8;8,1>:ud
      cmp (16|M16) (lt)f0.0 r42.0<1>:d r38.0<8;8,1>:ud r34.0<8;8,1>:ud
      add (16|M0) r44.0<1>:d r3.1<0;1,0>:d -r40.0<8;8,1>:d {Compacted}
      add (16|M16) r46.0<1>:d r3.1<0;1,0>:d -r42.0<8;8,1>:d
L400:
      mov (8|M0) r48.0<2>:d r36.0<8;8,1>:d
      mov (8|M8) r50.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r52.0<2>:d r38.0<8;8,1>:d
      mov (8|M24) r54.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r48.1<2>:d r44.0<8;8,1>:d
      mov (8|M8) r50.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r52.1<2>:d r46.0<8;8,1>:d
      mov (8|M24) r54.1<2>:d r47.0<8;8,1>:d
  (W) shl (1|M0) r4.3<1>:d r4.2<0;1,0>:d 2:d
      send (16|M0) r56 r48 0xC 0x08245EFF
      send (16|M16) r58 r52 0xC 0x08245EFF
  (W) add (1|M0) r60.0<1>:d r3.4<0;1,0>:d r4.3<0;1,0>:d
  (W) send (1|M0) r61 r60 0xC 0x02106EFE
  (W) mov (1|M0) r4.3<1>:f r61.0<0;1,0>:d
      cmp (16|M0) (gt)f0.0 null<1>:f r56.0<8;8,1>:f r4.3<0;1,0>:f {Compacted}
      cmp (16|M16) (gt)f0.0 null<1>:f r58.0<8;8,1>:f r4.3<0;1,0>:f
  (f0.0) goto (32|M0) L856 L856
      mov (8|M0) r64.0<2>:d r3.2<0;1,0>:d
      mov (8|M8) r66.0<2>:d r3.2<0;1,0>:d
      mov (8|M16) r68.0<2>:d r3.2<0;1,0>:d
      mov (8|M24) r70.0<2>:d r3.2<0;1,0>:d
      mov (8|M0) r64.1<2>:d r3.3<0;1,0>:d
      mov (8|M8) r66.1<2>:d r3.3<0;1,0>:d
      mov (8|M16) r68.1<2>:d r3.3<0;1,0>:d
      mov (8|M24) r70.1<2>:d r3.3<0;1,0>:d
      send (8|M0) null r64 0xC 0x040485FF
      send (8|M8) null r66 0xC 0x040485FF
      send (8|M16) null r68 0xC 0x040485FF
      send (8|M24) null r70 0xC 0x040485FF
L856:
      join (32|M0) L872
L872:
      mov (8|M0) r72.0<2>:d r36.0<8;8,1>:d
      mov (8|M8) r74.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r76.0<2>:d r38.0<8;8,1>:d
      mov (8|M24) r78.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r72.1<2>:d r44.0<8;8,1>:d
      mov (8|M8) r74.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r76.1<2>:d r46.0<8;8,1>:d
      mov (8|M24) r78.1<2>:d r47.0<8;8,1>:d
  (W) lzd (1|M0) r4.3<1>:ud r4.2<0;1,0>:ud
      send (16|M0) r80 r72 0xC 0x088450FF
      send (16|M16) r88 r76 0xC 0x088450FF
  (W) mov (1|M0) r4.3<1>:f r4.3<0;1,0>:ud
      mov (8|M0) r96.0<2>:d r36.0<8;8,1>:d
      mov (8|M8) r98.0<2>:d r37.0<8;8,1>:d
      mov (8|M16) r100.0<2>:d r38.0<8;8,1>:d
      mov (8|M24) r102.0<2>:d r39.0<8;8,1>:d
      mov (8|M0) r96.1<2>:d r44.0<8;8,1>:d
      mov (8|M8) r98.1<2>:d r45.0<8;8,1>:d
      mov (8|M16) r100.1<2>:d r46.0<8;8,1>:d
      mov (8|M24) r102.1<2>:d r47.0<8;8,1>:d
  (W) add (1|M0) r4.2<1>:d r4.2<0;1,0>:d 1:d
  (W) cmp (1|M0) (lt)f0.0 null<1>:d r4.2<0;1,0>:d r4.2<0;1,0>:w
      mad (16|M0) r104.0<1>:f r4.3<0;0>:f r86.0<2;1>:f r3.5<0>:f {Compacted}
      mad (16|M16) r112.0<1>:f r4.3<0;0>:f r94.0<2;1>:f r3.5<0>:f {Compacted}
      mad (16|M0) r106.0<1>:f r4.3<0;0>:f r84.0<2;1>:f r3.6<0>:f {Compacted}
      mad (16|M16) r114.0<1>:f r4.3<0;0>:f r92.0<2;1>:f r3.6<0>:f {Compacted}
      mad (16|M0) r108.0<1>:f r4.3<0;0>:f r82.0<2;1>:f r3.7<0>:f {Compacted}
      mad (16|M16) r116.0<1>:f r4.3<0;0>:f r90.0<2;1>:f r3.7<0>:f {Compacted}
      mad (16|M0) r110.0<1>:f r4.3<0;0>:f r80.0<2;1>:f r4.0<0>:f {Compacted}
      mad (16|M16) r118.0<1>:f r4.3<0;0>:f r88.0<2;1>:f r4.0<0>:f {Compacted}
      sends (16|M0) null:ud r96 r104 0x20C 0x080650FF
      sends (16|M16) null:ud r100 r112 0x20C 0x080650FF
  (W&f0.0) jmpi L400
L1336:
  (W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud {Compacted}
  (W) send (8|M0) null r127 0x27 0x02000010 {EOT}

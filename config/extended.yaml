# Adds eight public datasets to the default study. They are other people's work, so they are fetched by address
# and checksum, or taken from the folder that `mirror` names.
datasets:
  # Blocks of HDFS logs; 1 is anomalous. Xu et al., SOSP 2009.
  hdfs:
    collection: public_sequences
    read: {sample_column: Sequence, kind: events}
    download:
      url: https://raw.githubusercontent.com/d0ng1ee/logdeep/ec18b29f95f089380568aee552843272e7e79164/data/hdfs/
      files:
        robust_log_train.csv: 4dd82c281cd21c1c35239e1c103ad9a843d8cdefe25eeb1c3aac9d1b29301ace
  # Mörchen and Fradkin.
  context:
    collection: public_sequences
    space: {min_support: 0.2, max_size: 2}
    download:
      url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/context/
      files:
        context.txt: 4290159d99233d41b3df236b75655d9ec108d5bd7c5db98a35ba579940a64c6d
  # UCI's UNIX User Data.
  unix:
    collection: public_sequences
    download:
      url: https://raw.githubusercontent.com/nphdang/Sqn2Vec/056cc53ce010437a06bf474f14a7bec5dfe4f29d/data/unix/
      files:
        unix.txt: 3ac9bb9182f084c48e078277f4fc4c057322156fe313aa4051b512be88e5fc60
  # Li and Roth.
  question:
    collection: public_sequences
    space: {min_support: 0.005}
    download:
      url: https://raw.githubusercontent.com/jd445/Interpretable-Sequence-Clustering-Tree/f069453c4a043157e0d35a87342155d7d04f9c91/dataset/
      files:
        question.txt: 896a67ef43e79a73f3c7c777a0077f64d89b518876f451b2f77af1a50174afa8
  # Visits to a web site: trained on us1924 and tested on us2430. Zaki and Aggarwal, KDD 2003.
  cslogs:
    collection: public_trees
    kind: trees
    download:
      url: https://raw.githubusercontent.com/zakimjz/Xrules/1d438c49be7fb2e10f6791bce3d5f1520f9b11a7/Real-Data/us1924/
      files:
        us1924.asc: 678247bfb62a1b752db08be9552c69a74cc08f959ef23d04943262dfdc20279c
    test:
      download:
        url: https://raw.githubusercontent.com/zakimjz/Xrules/1d438c49be7fb2e10f6791bce3d5f1520f9b11a7/Real-Data/us2430/
        files:
          us2430.asc: 1e4ab95f9b0e45339b13918f23fff48703133912ce6c11b97e61ede6506131be
  # Mutagenicity of molecules. Helma et al., 2004.
  cpdb:
    collection: public_graphs
    kind: graphs
    download:
      url: https://raw.githubusercontent.com/takeuchi-lab/SafePatternPruning/ab9720b719d42f0bf2ef367353aec081732a4132/graphSVM/data/
      files:
        cpdb: bb3ad32e06c814987920a87ba94e80b9bf10abf30352c365de97fe927e74a260
  # Debnath et al., 1991.
  mutag:
    collection: public_graphs
    kind: graphs
    download:
      url: https://raw.githubusercontent.com/ysig/GraKeL/24d496d8dac448bd520ac8d83b571fbaafc0db71/grakel/tests/data/MUTAG/
      files:
        MUTAG_A.txt: d9656ca7493f3445d737c711710bb36fd432dddd1c0ea32e1d4713c86ebd28e2
        MUTAG_edge_labels.txt: 4669ce755075ff86c3240709345745886400908fa637a49310459b9c267b3e56
        MUTAG_graph_indicator.txt: 7d520a4d6c7961c0cdeabe076d8fe27e795b6d373485c9a2b744987e560a2056
        MUTAG_graph_labels.txt: a1518ea39ba3426bd42f57396b9c4baffe68e9adc718caeeab0119c6591a5f2c
        MUTAG_node_labels.txt: 678f429965490e84dd27713017538c995fc05d1621beac910848b600015ee863
  # The Predictive Toxicology Challenge: male rats.
  ptc_mr:
    collection: public_graphs
    kind: graphs
    download:
      url: https://raw.githubusercontent.com/tvayer/FGW/3d2128a5e4e2cb8ed8a272295feff13641a36cef/data/PTC_MR/
      files:
        PTC_MR_A.txt: f79523ff94dfbef539e5602a8ac1931a50a2800f33fa1d30e5e31725289b5202
        PTC_MR_edge_labels.txt: acee2f93b52175a329009dc837bea9db7c2a121c2ef0b1587b38bbe6fc9b8177
        PTC_MR_graph_indicator.txt: d52754f3cbc54e29324f884b4c17200c16e06db0c499afae300b4fa1bb6d794b
        PTC_MR_graph_labels.txt: 64210accbe4c6c027535b1294e0da652b1f539667f7a2d4bf5121dcd8b00a224
        PTC_MR_node_labels.txt: cc50d1e1c5f4c98b2100cf50c5ddd88ff28b419a9180d531046b75ce22983235

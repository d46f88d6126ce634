mod auc;

import sngan_peer


def start(folder):
    return sngan_peer.start(folder, width=8)
